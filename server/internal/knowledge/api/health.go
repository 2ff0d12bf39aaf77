package api

import "time"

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
