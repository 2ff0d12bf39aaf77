package service

import (
	"slices"
	"time"

	"freshet/server/internal/knowledge/api"
)

const (
	day         = 24 * time.Hour
	week        = 7 * day
	healthWeeks = 12
)

func (u *unit) getHealth(api.NoParams) (api.Health, error) {
	// Go's zero time is a Monday.
	start := u.now.Truncate(week).Add(-(healthWeeks - 1) * week)
	health := api.Health{Waiting: []api.AgeBand{{FromDays: 0}, {FromDays: 1}, {FromDays: 7}, {FromDays: 30}}}
	for i := range time.Duration(healthWeeks) {
		health.Weeks = append(health.Weeks, api.Week{Start: start.Add(i * week)})
	}
	weekOf := func(t time.Time) *api.Week {
		if t.Before(start) {
			return &api.Week{} // counted nowhere
		}
		return &health.Weeks[min(t.Sub(start)/week, healthWeeks-1)]
	}
	spans, err := u.tx.TaskSpans(start)
	for _, span := range spans {
		weekOf(span.CreatedAt).Opened++
		if !span.Status.IsOpen() {
			weekOf(span.ClosedAt).Closed++
			continue
		}
		for i, band := range slices.Backward(health.Waiting) {
			if i == 0 || u.now.Sub(span.CreatedAt) >= time.Duration(band.FromDays)*day {
				health.Waiting[i].Tasks++
				break
			}
		}
	}
	return health, err
}
