package service

import (
	"slices"
	"time"
)

const (
	day         = 24 * time.Hour
	week        = 7 * day
	healthWeeks = 12
)

// Health is how the queue has fared.
type Health struct {
	// Weeks start on Mondays, in UTC, and end with this one.
	Weeks []Week `json:"weeks"`
	// Waiting counts the open tasks by age, youngest first.
	Waiting []AgeBand `json:"waiting"`
}

// Week counts the tasks that were opened and closed in it.
type Week struct {
	Start  time.Time `json:"start"`
	Opened int       `json:"opened"`
	Closed int       `json:"closed"`
}

// AgeBand counts the open tasks that are at least FromDays old, and too young for the next band.
type AgeBand struct {
	FromDays int `json:"from_days"`
	Tasks    int `json:"tasks"`
}

func (u *unit) getHealth(NoParams) (Health, error) {
	// Go's zero time is a Monday.
	start := u.now.Truncate(week).Add(-(healthWeeks - 1) * week)
	health := Health{Waiting: []AgeBand{{FromDays: 0}, {FromDays: 1}, {FromDays: 7}, {FromDays: 30}}}
	for i := range time.Duration(healthWeeks) {
		health.Weeks = append(health.Weeks, Week{Start: start.Add(i * week)})
	}
	weekOf := func(t time.Time) *Week {
		if t.Before(start) {
			return &Week{}
		}
		return &health.Weeks[min(t.Sub(start)/week, healthWeeks-1)]
	}
	spans, err := u.tx.TaskSpans(start)
	for _, span := range spans {
		if weekOf(span.CreatedAt).Opened++; !span.Status.IsOpen() {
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
