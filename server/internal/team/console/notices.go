package console

import "cmp"

// An address names its notice by key, so that nobody can put words on a page with a link.
var notices = map[string]string{
	"created":         "Created.",
	"saved":           "Saved as a new version.",
	"merged":          "Saved as a new version, together with the changes that were made while you were editing.",
	"unchanged":       "Nothing had changed.",
	"repaired":        "Saved as a new version, and the task was closed.",
	"merged-repaired": "Saved together with the changes that were made while you were editing, and the task was closed.",
	"closed":          "The task was closed. The entry is as it was.",
	"reverted":        "Reverted, as a new version.",
	"flagged":         "Flagged. The task is in the queue.",
	"joined":          "Flagged, on the task that was already open.",
	"restored":        "Restored.",
	"purged":          "Purged for good.",
	"applied":         "Marked as applied.",
	"rejected":        "Rejected.",
	"agreed":          "You agreed. The task stays in the queue, for whoever repairs it.",
	"reopened":        "Reopened. The task is back in the queue.",
	"reopened-into":   "Reopened, as part of this task, which was open on the same text already.",
	"pending":         "Released to the queue.",
	"unread":          "That is done. But a report arrived after you opened the page, and it is now this task of its own.",
	"role":            "The role was changed.",
	"removed":         "The member was removed, with their tokens.",
	"revoked":         "The token no longer works.",
	"signed-out":      "You are signed out.",
	"signed-in-again": "You are signed in again. The form has not been sent yet: look it over, and send it.",
	"other-workspace": "You are signed in here, but the link was to another workspace. It takes a token of its own.",
}

// Notice says what the last form did.
func (v *visit) Notice() string { return notices[cmp.Or(v.notice, v.r.URL.Query().Get("done"))] }

// WasDone reports whether the page follows a form that took effect.
func (v *visit) WasDone() bool { return v.r.URL.Query().Has("done") }

// noticeIf gives the notice for a write that may have changed nothing.
func noticeIf(changed bool, notice string) string {
	if changed {
		return notice
	}
	return "unchanged"
}
