package cli

import (
	"context"

	"github.com/spf13/cobra"

	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/repo/checkout"
)

// startedBy is the id of the assistant whose plugin started this process, or empty.
type startedBy string

func (id *startedBy) declare(command *cobra.Command) {
	command.Flags().StringVar((*string)(id), assistant.PluginFlag, "", "the assistant whose plugin runs this")
	_ = command.Flags().MarkHidden(assistant.PluginFlag) // it has just been declared
}

func (id startedBy) client() (client connect.Client, home string, isPlugin bool) {
	if id == "" {
		return client, "", false
	}
	client, unknown := connect.Named(string(id))
	user, noHome := userPlace()
	return client, user.Home, unknown == nil && noHome == nil
}

// isSecondHook reports whether the assistant's own settings answer the same event.
func (id startedBy) isSecondHook(ctx context.Context, folder, event string) bool {
	client, home, isPlugin := id.client()
	if !isPlugin {
		return false
	}
	if found, isCheckout := checkout.Find(ctx, folder); isCheckout {
		folder = found.Root
	}
	return client.StartsHook(home, folder, event)
}
