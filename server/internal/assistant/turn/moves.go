package turn

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

const maxMoves = 500

// arrival is a run of moves of HEAD that made no commit of the assistant's own: a pull, a rebase, a reset or a switch.
type arrival struct {
	from, to string
	// followsCommit is set if the assistant had committed earlier in the turn.
	followsCommit bool
}

// recentMoves returns lines of HEAD's reflog, newest first. Each has a commit, a time and a subject, between tabs.
func recentMoves(ctx context.Context, in checkout.Checkout, most int) []string {
	// With no reflog there are no moves.
	out, _ := in.Git(ctx, "log", "--walk-reflogs", "--date=unix", "--format=%H%x09%gd%x09%gs", "-n", strconv.Itoa(most), "HEAD", "--")
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' })
}

// arrivals lists those since the start, oldest first.
func (s Start) arrivals(ctx context.Context, in checkout.Checkout, head string) (all []arrival) {
	moves := recentMoves(ctx, in, maxMoves)
	count := slices.Index(moves, s.LastMove)
	if count <= 0 {
		// Nothing shows that a new commit is the assistant's.
		return []arrival{{from: s.Commit, to: head}}
	}
	at := s.Commit
	hasCommitted, isArriving := false, false
	for _, move := range slices.Backward(moves[:count]) {
		commit, rest, _ := strings.Cut(move, "\t")
		_, subject, _ := strings.Cut(rest, "\t")
		switch {
		case strings.HasPrefix(subject, "commit:") || strings.HasPrefix(subject, "commit (amend):"):
			hasCommitted, isArriving = true, false
		case isArriving:
			all[len(all)-1].to = commit
		default:
			all = append(all, arrival{from: at, to: commit, followsCommit: hasCommitted})
			isArriving = true
		}
		at = commit
	}
	return all
}

// isMerging reports whether git has stopped halfway through bringing in other work, which then looks uncommitted.
func isMerging(ctx context.Context, in checkout.Checkout) (bool, error) {
	conflicts, err := in.Git(ctx, "ls-files", "--unmerged")
	if err != nil || conflicts != "" {
		return conflicts != "", err
	}
	_, err = in.Git(ctx, "rev-parse", "--quiet", "--verify", "MERGE_HEAD")
	return err == nil, nil
}

func changedBetween(ctx context.Context, in checkout.Checkout, from, to string) (paths []knowledge.Path, err error) {
	if from == to {
		return nil, nil
	}
	listing, err := in.Git(ctx, "diff", "-z", "--name-only", "--no-renames", "--ignore-submodules", from, to, "--")
	for name := range strings.SplitSeq(listing, "\x00") {
		if name != "" {
			paths = append(paths, knowledge.FromRoot(name))
		}
	}
	return paths, err
}
