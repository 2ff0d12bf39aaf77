package search

import (
	"strings"
	"testing"
)

func TestASnippetFindsAWordHoweverItsStemIsSpelled(t *testing.T) {
	filler := strings.Repeat("zzz ", 100)
	words := strings.Fields("dying lying tying skies idly gently ugly early only singly retries hoping Işık CAFÉ getUserId k8s")
	endings := strings.Fields(`y ies ied ing ed eed ly bility bilities ational ization izer ency ancy ably ality
		icate ousness fulness ogy iveness ivity`)
	for _, root := range strings.Fields("a ab hop happ sensi relat organ vac") {
		for _, ending := range endings {
			words = append(words, root+ending, root+ending+"s", root+ending+"ing")
		}
	}
	for _, word := range words {
		if snippet := Parse(word).Snippet(filler + word); !strings.Contains(snippet, word) {
			t.Errorf("the snippet for %s, whose terms are %s, is %q", word, Terms(word), snippet)
		}
	}
}
