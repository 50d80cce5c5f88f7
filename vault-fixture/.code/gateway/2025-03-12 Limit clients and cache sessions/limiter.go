package gateway

import "time"

// Limiter is one client's token bucket.
type Limiter struct {
	tokens float64
	filled time.Time
}

func (l *Limiter) Allow(now time.Time) bool {
	l.tokens = min(40, l.tokens+20*now.Sub(l.filled).Seconds())
	l.filled = now
	if l.tokens < 1 {
		return false
	}
	l.tokens--
	return true
}
