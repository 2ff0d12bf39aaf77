package hook

import (
	"fmt"
	"time"

	"freshet/server/internal/knowledge/api"
)

const offlineMark = "offline"

// withOfflineNote tells a conversation, once, that what it is given may be behind the team's.
func withOfflineNote(text string, freshness api.Freshness, conversation *conversationLog) string {
	if text == "" || !freshness.Offline || conversation.marks[offlineMark] {
		return text
	}
	conversation.add(offlineMark)
	return fmt.Sprintf("%s\n\nThe team's server is offline, so this is from a copy as of %s. Flags are queued.",
		text, freshness.AsOf.Format(time.RFC3339))
}
