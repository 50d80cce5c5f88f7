package gateway

import (
	"sync"
	"time"
)

// Sessions remembers which tokens the identity service has accepted.
type Sessions struct {
	accepted sync.Map
}

func (s *Sessions) Accept(token string) {
	s.accepted.Store(token, true)
	time.AfterFunc(time.Minute, func() { s.accepted.Delete(token) })
}

func (s *Sessions) Valid(token string) bool {
	_, found := s.accepted.Load(token)
	return found
}
