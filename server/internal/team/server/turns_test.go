package server

import (
	"context"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestAQueueLetsOneThroughAndAWaitEndsWithItsRequestOrTheServer(t *testing.T) {
	running, stop := context.WithCancel(t.Context())
	queues := &turns{stopping: running}
	leave := Must(queues.take(t.Context(), bulkQueue))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := queues.take(cancelled, bulkQueue)
	Equal(t, err, context.Canceled)
	stop()
	_, err = queues.take(t.Context(), bulkQueue)
	Refused(t, err, knowledge.Busy, "stopping")

	leave()
	_, err = queues.take(t.Context(), bulkQueue)
	OK(t, err)
}
