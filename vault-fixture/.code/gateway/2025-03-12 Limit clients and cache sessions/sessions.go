package gateway

import "sync"

// Sessions remembers which tokens the identity service has accepted.
type Sessions struct {
	accepted sync.Map
}

func (s *Sessions) Accept(token string) {
	s.accepted.Store(token, true)
}

func (s *Sessions) Valid(token string) bool {
	_, found := s.accepted.Load(token)
	return found
}

func (s *Sessions) Flush() {
	s.accepted.Clear()
}
