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

func TestAWordIsFoundAtEveryLetterOfItsTyping(t *testing.T) {
	words := strings.Fields(`configuration configurations configured running stopped happiness analysis anything bodyguard retries
		authentication authorization generalization dependencies availability compatibility deployment deployments carefully
		automatically organizational initializing technologies sensitivity validator hoping dying usefulness userConfiguration Migración`)
	for _, word := range words {
		for end := range word + " " {
			if typed := word[:end]; typed != "" && ParseTyped(typed, true).Matches("The "+word) != 1 {
				t.Errorf("%s is lost at %s", word, typed)
			}
		}
	}
}

func TestAnUnfinishedWordDoesNotFindEveryShorterOne(t *testing.T) {
	for _, pair := range [][2]string{{"configura", "config"}, {"categor", "cat"}, {"configura ", "configuration"}} {
		typed, text := pair[0], pair[1]
		if ParseTyped(typed, true).Matches(text) != 0 {
			t.Errorf("%q finds %s", typed, text)
		}
	}
}
