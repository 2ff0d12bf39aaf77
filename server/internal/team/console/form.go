package console

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store/service"
)

// form is what a POST does, and the page that shows it again, with what was typed, when that is not done.
type form struct{ submit, showAgain func(*visit) error }

// signInField is how the sign-in page adds a token to a form that it was holding.
const signInField = "token"

var errOtherSession = knowledge.Errorf(knowledge.PermissionDenied,
	"This browser has signed in again since that page was loaded, so nothing was changed. Look the form over, and send it again.")

// receive is the one way in for a form. Whatever stops it, what was typed comes back.
func (f form) receive(v *visit) {
	if err := v.parseForm(); err != nil {
		v.showProblem(err)
		return
	}
	if v.r.PostForm.Has(signInField) {
		f.resume(v)
		return
	}
	err := v.admitForm()
	if err == nil {
		err = f.submit(v)
	}
	switch {
	case knowledge.CodeOf(err) == knowledge.AuthRequired:
		v.holdForm(knowledge.Errorf(knowledge.AuthRequired,
			"Your sign-in has ended. Sign in again to go back to the form, as you left it."))
	case err != nil:
		v.Problem = err
		if v.caller == nil || f.showAgain(v) != nil {
			v.showProblem(err)
		}
	}
}

// resume signs in, and shows the form that was held. It is not sent, since somebody else may have signed in.
func (f form) resume(v *visit) {
	session, err := v.signIn(signInField, knowledge.PersonalToken)
	if err == nil && !v.isFor(session) {
		err = knowledge.Errorf(knowledge.AuthRequired, "That token is for another workspace than this form. Give one of this workspace.")
	}
	if err == nil {
		err = v.enter(session)
	}
	if err != nil {
		v.holdForm(err)
		return
	}
	v.notice = "signed-in-again"
	if err := f.showAgain(v); err != nil {
		v.showProblem(err)
	}
}

func (v *visit) parseForm() error {
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return knowledge.ContentTooLarge()
	}
	if err != nil {
		return knowledge.Errorf(knowledge.InvalidArgs, "The form did not arrive whole, and nothing was changed. Go back and send it again.")
	}
	// The same page with the same values is the same request, so a double click or a reload gets the first answer.
	if v.r.PostForm.Has("form_id") {
		v.r = v.r.WithContext(api.WithRequestID(v.r.Context(), knowledge.HashSecret(v.r.URL.Path+"?"+v.r.PostForm.Encode())))
	}
	return nil
}

// admitForm enters the workspace of the session that the form was shown to.
func (v *visit) admitForm() error {
	sessions, err := v.sessions()
	if err != nil {
		return err
	}
	own := slices.IndexFunc(sessions, func(s Session) bool {
		return subtle.ConstantTimeCompare([]byte(v.r.PostFormValue("form_token")), []byte(s.formToken())) == 1
	})
	if own < 0 {
		return cmp.Or(v.enter(sessions[0]), errOtherSession)
	}
	v.r = v.r.WithContext(service.WithSeal(v.r.Context(), sessions[own].Secret))
	return v.enter(sessions[own])
}

// holdForm asks for a sign-in on a page that keeps the form's fields.
func (v *visit) holdForm(problem error) {
	held := url.Values{}
	maps.Copy(held, v.r.PostForm)
	held.Del(signInField)
	held.Del("form_id")
	v.showSignIn(signInPage{Action: v.Requested(), Held: held}, problem)
}

// FormToken shows that a form was served to this session.
func (v *visit) FormToken() string { return v.session.formToken() }

// NewFormID tells a form from the same one on a page that is loaded later.
func (*visit) NewFormID() string { return knowledge.NewToken() }

// ReturnedForm is the action of the form that is shown again, if one is.
func (v *visit) ReturnedForm() string {
	if v.r.Method != http.MethodPost {
		return ""
	}
	return v.path()
}

// Typed returns what a form that is shown again had in a field.
func (v *visit) Typed(name string) string { return v.r.PostFormValue(name) }

// typedText is a field that a person wrote in.
type typedText struct{ Label, Text string }

// TypedTexts lists what was written in a form, for a page that can no longer show the form itself.
func (v *visit) TypedTexts() (texts []typedText) {
	for _, field := range []formField{
		{"title", "Title"}, {"content", "Content"}, {"globs", "Only files that match"}, {"related_paths", "Also applies at"},
		{"description", "When to use it"}, {"reason", "Reason"}, {"note", "Note"}, {"email", "Email"}, {"name", "Name"},
	} {
		if text := v.Typed(field.Name); text != "" {
			texts = append(texts, typedText{field.Label, text})
		}
	}
	return texts
}
