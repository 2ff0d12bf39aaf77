package team

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

const (
	// A server that takes this long to connect, or to answer for its health, is taken to be down.
	connectTimeout = 2 * time.Second
	// A write that may have been made is repeated for this long, to learn its result.
	confirmTimeout = 10 * time.Second
	// A call waits this long in all, over a few attempts, for a server that has asked it to come back later.
	retryAfterTimeout  = 10 * time.Second
	retryAfterAttempts = 4
	callTimeout        = 2 * time.Minute
	bulkCallTimeout    = 30 * time.Minute
)

var httpClient = &http.Client{
	Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: 2 * connectTimeout,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     time.Minute,
	},
	// A redirect would take the token, or the entries, to another address.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Client is an api.Caller whose service is on a team's server.
type Client struct {
	Address, Token string
	// WillResend is set by a caller that keeps an unanswered write and sends it again later, so there is no need to wait for its result.
	WillResend bool
	Context
}

// unanswered is a request that may do better if it is repeated.
type unanswered struct {
	cause error
	// mayHaveRun is set unless it is known that the service never saw it.
	mayHaveRun bool
	// retryAfter is how long the server asked to be left alone, if it did.
	retryAfter time.Duration
}

func (u unanswered) Error() string { return u.cause.Error() }

// earlyRefusals can come before the server looks for an earlier attempt, so they do not tell whether that one was applied.
var earlyRefusals = []knowledge.Code{
	knowledge.Busy, knowledge.AuthRequired, knowledge.PermissionDenied, knowledge.Internal, knowledge.Offline,
}

// Do implements api.Caller. Every attempt at a write has the same request id, so it is applied once.
func (c Client) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	if records, ok := params.(*api.RecordsParams); ok {
		if err := records.Load(); err != nil {
			return nil, err
		}
	}
	// Refusing here keeps a file's line numbers in the message, and sends nothing that would be refused.
	if err := api.Validate(params); err != nil {
		return nil, err
	}
	if op.Writes {
		c.RequestID = cmp.Or(api.RequestID(ctx), knowledge.NewToken())
	}
	c.Protocol = Protocol
	body := wire.Marshal(Request{Params: wire.Marshal(params), Context: c.Context})
	if limit := BodyLimit(op); int64(len(body)) > limit {
		return nil, TooLarge(limit)
	}
	result := reflect.New(op.Result).Interface()
	if err := c.sendWithRetries(ctx, op, body, result); err != nil {
		return nil, err
	}
	return result, nil
}

func (c Client) sendWithRetries(ctx context.Context, op *api.Operation, body []byte, result any) error {
	policy := retryPolicy{confirms: op.Writes && !c.WillResend}
	pauses := &backoff.ExponentialBackOff{InitialInterval: 20 * time.Millisecond, MaxInterval: time.Second, Multiplier: 3}
	var last error
	_, _ = backoff.Retry(ctx, func() (any, error) {
		started := time.Now()
		last = c.send(ctx, op, body, result)
		return nil, policy.judge(last, time.Since(started))
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0)) // last says more than its error
	isInDoubt := !policy.confirmBy.IsZero()
	failure, isUnanswered := errors.AsType[unanswered](last)
	switch {
	case last != nil && ctx.Err() != nil:
		return ctx.Err()
	case isUnanswered:
		return c.giveUp(failure.cause, isInDoubt)
	case isInDoubt && slices.Contains(earlyRefusals, knowledge.CodeOf(last)):
		return c.giveUp(last, true)
	}
	return last
}

// retryPolicy decides which of one call's failures are worth another attempt.
type retryPolicy struct {
	// confirms is set for a write whose result must be learnt, and confirmBy once an attempt at it may have been applied.
	confirms  bool
	confirmBy time.Time
	attempts  int
	waited    time.Duration
}

// judge puts the outcome of an attempt in backoff's terms.
func (p *retryPolicy) judge(err error, took time.Duration) error {
	failure, isUnanswered := errors.AsType[unanswered](err)
	if !isUnanswered {
		return backoff.Permanent(err)
	}
	if p.confirms && failure.mayHaveRun && p.confirmBy.IsZero() {
		p.confirmBy = time.Now().Add(confirmTimeout)
	}
	p.attempts++
	p.waited += failure.retryAfter
	// A failure that came at once may be a stale connection, or one dead server among several.
	worthRepeating := p.attempts < 3 && took < connectTimeout/2
	if failure.retryAfter > 0 {
		worthRepeating = p.attempts < retryAfterAttempts && p.waited <= retryAfterTimeout
		err = &backoff.RetryAfterError{Duration: failure.retryAfter}
	}
	if !worthRepeating && time.Now().Add(failure.retryAfter).After(p.confirmBy) {
		return backoff.Permanent(err)
	}
	return err
}

// BodyLimit is the most bytes that a request for an operation may have.
func BodyLimit(op *api.Operation) int64 {
	switch {
	case op.Params == reflect.TypeFor[api.RecordsParams]():
		return MaxBulkBytes
	case op.Bulk:
		return maxHeldBytes
	}
	return MaxBodyBytes
}

func (c Client) giveUp(cause error, mayHaveRun bool) error {
	switch {
	case mayHaveRun:
		return knowledge.Errorf(knowledge.Offline,
			"The team's server at %s did not confirm the change, which may or may not have been made. Look before you repeat it.",
			c.Address)
	case knowledge.CodeOf(cause) == knowledge.Busy:
		return cause
	}
	return knowledge.Errorf(knowledge.Offline,
		"The team's server at %s is not answering (%v). Nothing was changed. Try again when it is back.", c.Address, cause)
}

func (c Client) send(ctx context.Context, op *api.Operation, body []byte, result any) error {
	limit := callTimeout
	if op.Bulk {
		limit = bulkCallTimeout
	} else if c.Wait {
		limit = LongestWait + 5*connectTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if !c.Wait {
		go c.cancelIfFrozen(ctx, cancel)
	}
	var connected atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(traced, http.MethodPost, c.Address+APIPath+op.Name, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "freshet")
	response, err := httpClient.Do(request)
	if err != nil {
		return c.explainSendFailure(err, connected.Load())
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return unanswered{cause: plainCause(err), mayHaveRun: true}
	}
	return c.readReply(response, reply, result)
}

func (c Client) explainSendFailure(err error, hadConnected bool) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return knowledge.Errorf(knowledge.Offline,
			"The certificate of %s is not trusted (%v), and nothing was sent. Add its authority to this machine's certificates.",
			c.Address, untrusted.Err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return knowledge.Errorf(knowledge.Offline,
			"%s answers in plain HTTP, and nothing was sent. Give its address with http://, or put TLS in front of it.", c.Address)
	}
	return unanswered{cause: plainCause(err), mayHaveRun: hadConnected}
}

// cancelIfFrozen asks for the server's health while a call is slow, to tell a wait for a lock from a server that will never answer.
func (c Client) cancelIfFrozen(ctx context.Context, cancel func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(connectTimeout):
		}
		if c.isSilent(ctx) {
			cancel()
		}
	}
}

// isSilent is false for a refusal: a server that is stopping takes no new requests, and still finishes this one.
func (c Client) isSilent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*connectTimeout)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, c.Address+HealthPath, nil) // the call's own URL parsed
	response, err := httpClient.Do(request)
	if err == nil {
		_ = response.Body.Close() // it need not be read
	}
	return os.IsTimeout(err)
}

// HasLost reports whether the server lacks the change that a copy had come to, as it does after a restore. It needs no token.
func (c Client) HasLost(ctx context.Context, at api.CopyPosition) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*connectTimeout)
	defer cancel()
	query := url.Values{"workspace": {c.WorkspaceID}, "end": {strconv.FormatInt(at.End, 10)}, "mark": {at.Mark}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Address+MarkPath+"?"+query.Encode(), nil)
	if err != nil {
		return false, err
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return false, err
	}
	_ = response.Body.Close() // the status says it all
	if response.StatusCode != http.StatusNoContent && response.StatusCode != http.StatusGone {
		return false, fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return response.StatusCode == http.StatusGone, nil
}

func plainCause(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it timed out")
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Err
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}

func (c Client) readReply(response *http.Response, reply []byte, result any) error {
	var envelope struct {
		OK    bool
		Error *knowledge.Error
	}
	// Fields that a newer server adds are passed over.
	if json.Unmarshal(reply, &envelope) == nil && envelope.OK {
		return api.Decode(reply, result)
	}
	cause := fmt.Errorf("HTTP %d", response.StatusCode)
	if envelope.Error != nil {
		stated, _ := strconv.Atoi(response.Header.Get(ProtocolHeader)) // the first releases state none
		if err := CheckProtocol(Protocol, stated); err != nil {
			return err
		}
		cause = envelope.Error
	}
	status := response.StatusCode
	switch {
	case status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests:
		// A proxy may say 503 of a request that it has passed on.
		failure := unanswered{cause, status == http.StatusServiceUnavailable && envelope.Error == nil, retryAfter(response.Header)}
		if envelope.Error == nil && failure.retryAfter > 0 {
			failure.cause = fmt.Errorf("%w, asking for a wait of %v", cause, failure.retryAfter.Round(time.Second))
		}
		return failure
	case status == http.StatusBadGateway || status == http.StatusGatewayTimeout:
		return unanswered{cause: cause, mayHaveRun: true}
	case envelope.Error != nil:
		return cause
	case status == http.StatusRequestEntityTooLarge:
		return knowledge.Errorf(knowledge.TooLarge,
			"A proxy in front of %s refused the request for its size. Ask its admin to raise the limit.", c.Address)
	}
	return knowledge.Errorf(knowledge.Offline,
		"%s did not answer as a Freshet server (%v). Check the address and its scheme; redirects are not followed.", c.Address, cause)
}

// retryAfter reads a wait in seconds, or until a date. It is 0 if there is none.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
