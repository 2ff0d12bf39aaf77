package knowledge

import (
	"cmp"
	"slices"
	"time"
)

// Lease is how long a claim lasts unless it is renewed.
const Lease = 30 * time.Minute

// Claim is the latest hold on a task. It is kept after its lease ends, so that a
// slow holder can still finish, and one who was replaced can be told apart.
type Claim struct {
	ClaimedBy   string    `json:"claimed_by"`
	LeaseEndsAt time.Time `json:"lease_ends_at,omitzero"`
	Token       string    `json:"-"`
	HolderKey   string    `json:"-"`
	// BaseVersion is the entry's version when the token was issued.
	BaseVersion int `json:"-"`
	// LastReportRead is the newest report in the holder's last brief.
	LastReportRead int `json:"-"`
	// FormerHolders are the keys of those who lost the task to a later claim.
	FormerHolders []string `json:"-"`
}

// Claimant is somebody who wants to claim, close or release a task.
type Claimant struct {
	Actor
	Token string
	Force bool
}

// Expire returns a task whose lease has run out to pending. Nothing sweeps
// leases: every task passes through here as it is read.
func (t *Task) Expire(now time.Time) {
	if t.Status == InProgress && !now.Before(t.LeaseEndsAt) {
		t.Status = Pending
	}
}

// TakeClaim starts a lease, or renews it for the token's owner. name is how the holder is shown.
func (t *Task) TakeClaim(by Claimant, name string, entryVersion int, now time.Time) error {
	if err := cmp.Or(t.CheckOpen(), t.checkForce(by)); err != nil {
		return err
	}
	if renewal := by.Token != "" && by.Token == t.Token; !renewal {
		if t.Status == InProgress && !by.Force {
			return t.claimedError()
		}
		former := t.FormerHolders
		if t.HolderKey != "" && !slices.Contains(former, t.HolderKey) {
			former = append(former, t.HolderKey)
		}
		t.Claim = Claim{ClaimedBy: cmp.Or(name, by.Name()), Token: NewToken(), BaseVersion: entryVersion, FormerHolders: former}
	}
	t.Status, t.HolderKey = InProgress, by.holderKey()
	t.LeaseEndsAt, t.LastReportRead = now.Add(Lease), t.lastReport()
	return nil
}

// Release gives up the lease.
func (t *Task) Release() { t.Status = Pending }

// IsHeldBy reports whether the latest claim is the claimant's. A token that is given must be the right one.
func (t *Task) IsHeldBy(by Claimant) bool {
	if by.Token != "" {
		return by.Token == t.Token
	}
	return t.HolderKey != "" && t.HolderKey == by.holderKey()
}

// Permit decides whether the claimant may repair, resolve or release an open task.
func (t *Task) Permit(by Claimant) error {
	if err := cmp.Or(t.CheckOpen(), t.checkForce(by)); err != nil {
		return err
	}
	switch {
	case by.Force || t.IsHeldBy(by):
		return nil
	case t.Status == InProgress:
		return t.claimedError()
	case by.Token != "" || slices.Contains(t.FormerHolders, by.holderKey()):
		return Errorf(Claimed, "Your claim no longer holds task %s. Claim the task again and read the new brief.", t.ID)
	}
	return nil
}

// CheckOpen refuses a closed task.
func (t *Task) CheckOpen() error {
	if t.Status.IsOpen() {
		return nil
	}
	if t.Status == Applied && t.IsOnSection() && t.Section.Repair != nil {
		return Errorf(Conflict, "Task %s was applied %s. If that repair was dropped, a person can run `freshet refresh reopen %s`.",
			t.ID, t.Section.Repair.where(), t.ID)
	}
	return Errorf(Conflict, "Task %s is already closed as %s. If the %s is still wrong, flag it again.", t.ID, t.Status, t.SubjectNoun())
}

func (t *Task) claimedError() error {
	return Errorf(Claimed,
		"Task %s is claimed by %s until %s. Take another task or wait. "+
			"The holder can pass claim_token (--token), and a person can take it over (--force), in a team as an admin.",
		t.ID, t.ClaimedBy, t.LeaseEndsAt.Format(time.RFC3339))
}

func (t *Task) checkForce(by Claimant) error {
	switch {
	case by.Force && !by.IsPerson():
		return Errorf(PermissionDenied, "Only a person can take over a claim. Take another task, or ask the user.")
	case by.Force && t.Status == InProgress && !t.IsHeldBy(by):
		return by.Need(AdminRole, "take over a claim")
	}
	return nil
}
