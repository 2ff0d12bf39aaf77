package connect

import (
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

func TestConnectingAgainAddsTheEndOfATurn(t *testing.T) {
	home := newHome(t)
	home.Write(".claude/settings.json", settingsWithHook("freshet hook || exit 0"))
	Must(apply("claude", Place{Home: home.Dir}, &launch))
	settings := home.Read(".claude/settings.json")
	Equal(t, strings.Count(settings, `"Stop"`), 1)
	Equal(t, strings.Contains(settings, "freshet hook || exit 0"), false)
}
