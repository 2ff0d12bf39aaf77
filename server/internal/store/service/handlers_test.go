package service

import (
	"testing"

	"freshet/server/internal/knowledge/api"
)

func TestEveryOperationHasAHandler(t *testing.T) {
	for _, op := range api.Operations {
		if handlers[op].run == nil {
			t.Errorf("%s has no row in handlers", op.Name)
		}
	}
}
