package server

import "time"

// FeedReadAt is when a waiting request last read a workspace's feed, or zero if none has.
func (s *Server) FeedReadAt(workspaceID string) time.Time {
	shared, ok := s.feeds.ends.Load(workspaceID)
	if !ok {
		return time.Time{}
	}
	end := shared.(*feedEnd)
	end.mu.Lock()
	defer end.mu.Unlock()
	return end.readAt
}
