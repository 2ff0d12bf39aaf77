package server

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// badTokenRate is the bad tokens a second that one address may try.
	badTokenRate = 5
	// A caller may spend this many seconds' requests at once, as an editor does when it opens.
	burstSeconds = 5
)

// limiter keeps a rate for each of any number of callers.
type limiter struct {
	perSecond int

	mu        sync.Mutex
	callers   map[string]*rate.Limiter
	nextSweep time.Time
}

func newLimiter(perSecond int) *limiter {
	return &limiter{perSecond: perSecond, callers: map[string]*rate.Limiter{}}
}

func (l *limiter) allows(caller string, now time.Time) bool {
	if l.perSecond == 0 {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.After(l.nextSweep) {
		// A full bucket is the same as none.
		maps.DeleteFunc(l.callers, func(_ string, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(bucket.Burst()) })
		l.nextSweep = now.Add(time.Minute)
	}
	if l.callers[caller] == nil {
		l.callers[caller] = rate.NewLimiter(rate.Limit(l.perSecond), burstSeconds*l.perSecond)
	}
	return l.callers[caller].AllowN(now, 1)
}
