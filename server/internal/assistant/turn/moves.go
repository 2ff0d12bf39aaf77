package turn

import (
	"cmp"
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

// move is a line of HEAD's reflog. at is in seconds.
type move struct {
	commit, subject string
	at              int64
}

func parseMove(line string) move {
	commit, rest, _ := strings.Cut(line, "\t")
	selector, subject, _ := strings.Cut(rest, "\t")
	at, _ := strconv.ParseInt(strings.Trim(selector, "HEAD@{}"), 10, 64) // git wrote it
	return move{commit: commit, subject: subject, at: at}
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
	for _, line := range slices.Backward(moves[:count]) {
		m := parseMove(line)
		switch {
		case strings.HasPrefix(m.subject, "commit:") || strings.HasPrefix(m.subject, "commit (amend):"):
			hasCommitted, isArriving = true, false
		case isArriving:
			all[len(all)-1].to = m.commit
		default:
			all = append(all, arrival{from: at, to: m.commit, followsCommit: hasCommitted})
			isArriving = true
		}
		at = m.commit
	}
	return all
}

// arrivedFiles returns a commit from before the assistant's edits, and the last commit that brought each file from elsewhere.
// What arrives in a file after the assistant has committed a change to it is left out, or that change would be missed.
func (s Start) arrivedFiles(ctx context.Context, in checkout.Checkout, head string) (string, map[knowledge.Path]string, error) {
	base, at := s.Commit, s.Commit
	arrivedIn, isOwn := map[knowledge.Path]string{}, map[knowledge.Path]bool{}
	for _, a := range s.arrivals(ctx, in, head) {
		own, ownErr := changedBetween(ctx, in, at, a.from)
		brought, err := changedBetween(ctx, in, a.from, a.to)
		if err := cmp.Or(ownErr, err); err != nil {
			return "", nil, err
		}
		for _, path := range own {
			isOwn[path] = true
		}
		for _, path := range brought {
			if !isOwn[path] {
				arrivedIn[path] = a.to
			}
		}
		if !a.followsCommit {
			base = a.to
		}
		at = a.to
	}
	return base, arrivedIn, nil
}

// checkNotMerging returns ErrMerging if git has stopped halfway through bringing in other work, which then looks uncommitted.
func checkNotMerging(ctx context.Context, in checkout.Checkout) error {
	conflicts, err := in.Git(ctx, "ls-files", "--unmerged")
	if err != nil {
		return err
	}
	if _, err := in.Git(ctx, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"); err == nil || conflicts != "" {
		return ErrMerging
	}
	return nil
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
