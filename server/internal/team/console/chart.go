package console

import (
	"fmt"

	"freshet/server/internal/knowledge/api"
)

// chart is the queue's health in the units of its drawing.
type chart struct {
	Weeks          []weekBars
	Most           int
	Opened, Closed int
	Ages           []ageBar
	Waiting        int
}

type weekBars struct {
	api.Week
	X                          int
	OpenedHeight, ClosedHeight int
	IsLabelled                 bool
}

type ageBar struct {
	Label string
	Tasks int
}

func chartOf(health api.Health) chart {
	const weekWidth, height = 34, 80
	c := chart{Most: 1}
	for _, week := range health.Weeks {
		c.Most = max(c.Most, week.Opened, week.Closed)
		c.Opened += week.Opened
		c.Closed += week.Closed
	}
	// Rounding up keeps one task among many in sight.
	scale := func(count int) int { return (count*height + c.Most - 1) / c.Most }
	for i, week := range health.Weeks {
		c.Weeks = append(c.Weeks, weekBars{week, i * weekWidth, scale(week.Opened), scale(week.Closed), (len(health.Weeks)-i)%2 == 1})
	}
	for i, band := range health.Waiting {
		label := fmt.Sprintf("Over %d days", band.FromDays)
		if i == 0 {
			label = "Under a day"
		} else if i+1 < len(health.Waiting) {
			label = fmt.Sprintf("%d to %d days", band.FromDays, health.Waiting[i+1].FromDays)
		}
		c.Ages = append(c.Ages, ageBar{label, band.Tasks})
		c.Waiting += band.Tasks
	}
	return c
}
