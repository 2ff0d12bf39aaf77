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
	"sync/atomic"
	"time"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

const (
	// A server that takes this long to connect, or to answer for its health, is taken to be down.
	patience = 2 * time.Second
	// A write that may have been made is repeated for this long, to learn its result.
	resolveDoubtFor = 10 * time.Second
	longestCall     = 2 * time.Minute
	longestBulkCall = 30 * time.Minute
)

var httpClient = &http.Client{
	Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: patience}).DialContext,
		TLSHandshakeTimeout: 2 * patience, MaxIdleConnsPerHost: 8, IdleConnTimeout: time.Minute,
	},
	// A redirect would take the token, or the entries, to another origin.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Client is a api.Caller whose service is on a team's server.
type Client struct {
	Origin, Token string
	Context
}

// unanswered is a request that may do better if it is repeated.
type unanswered struct {
	cause error
	// mayHaveRun is set unless it is known that the service never saw it.
	mayHaveRun bool
}

func (u unanswered) Error() string { return u.cause.Error() }

// beforeRecall are the refusals that can come before the server looks for an earlier attempt, and so say nothing of one.
var beforeRecall = []knowledge.Code{knowledge.Busy, knowledge.AuthRequired, knowledge.PermissionDenied, knowledge.Internal, knowledge.Offline}

// Do implements api.Caller. Every attempt at a write has the same request id, so it is applied once.
func (c Client) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	// Refusing here keeps a file's line numbers in the message, and sends nothing that would be refused.
	if err := api.Validate(params); err != nil {
		return nil, err
	}
	if op.Writes {
		c.RequestID = cmp.Or(api.RequestID(ctx), knowledge.NewToken())
	}
	body := wire.Marshal(Request{Params: wire.Marshal(params), Context: c.Context})
	if limit := BodyLimit(op); int64(len(body)) > limit {
		return nil, TooLarge(limit)
	}
	result := reflect.New(op.Result).Interface()
	var doubtSince time.Time
	for attempt := 1; ; attempt++ {
		started := time.Now()
		err := c.send(ctx, op, body, result)
		failure, isUnanswered := errors.AsType[unanswered](err)
		switch {
		case err == nil:
			return result, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !isUnanswered && !doubtSince.IsZero() && slices.Contains(beforeRecall, knowledge.CodeOf(err)):
			return nil, c.giveUp(err, true)
		case !isUnanswered:
			return nil, err
		case op.Writes && failure.mayHaveRun && doubtSince.IsZero():
			doubtSince = time.Now()
		}
		// A failure that came at once may be a stale connection, or one dead server among several.
		worthRepeating := attempt < 3 && time.Since(started) < patience/2
		if !worthRepeating && time.Since(doubtSince) > resolveDoubtFor {
			return nil, c.giveUp(failure.cause, !doubtSince.IsZero())
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Duration(attempt*attempt)*20*time.Millisecond, time.Second)):
		}
	}
}

// BodyLimit is the most bytes that a request for an operation may have.
func BodyLimit(op *api.Operation) int64 {
	if op.Bulk {
		return MaxBulkBytes
	}
	return MaxBodyBytes
}

func (c Client) giveUp(cause error, inDoubt bool) error {
	switch {
	case inDoubt:
		return knowledge.Errorf(knowledge.Offline, "The team's server at %s did not confirm the change, which may or may not have been made. Look before you repeat it.", c.Origin)
	case knowledge.CodeOf(cause) == knowledge.Busy:
		return cause
	}
	return knowledge.Errorf(knowledge.Offline, "The team's server at %s is not answering (%v). Nothing was changed. Try again when it is back.", c.Origin, cause)
}

func (c Client) send(ctx context.Context, op *api.Operation, body []byte, result any) error {
	limit := longestCall
	if op.Bulk {
		limit = longestBulkCall
	} else if c.Wait {
		limit = LongestWait + 5*patience
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if !c.Wait {
		go c.cancelIfFrozen(ctx, cancel)
	}
	var connected atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(traced, http.MethodPost, c.Origin+APIPath+op.Name, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return knowledge.Errorf(knowledge.Offline, "The certificate of %s is not trusted (%v), and nothing was sent. Add its authority to this machine's certificates.", c.Origin, untrusted.Err)
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		return knowledge.Errorf(knowledge.Offline, "%s answers in plain HTTP, and nothing was sent. Give its address with http://, or put TLS in front of it.", c.Origin)
	} else if err != nil {
		return unanswered{plainCause(err), connected.Load()}
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return unanswered{plainCause(err), true}
	}
	return c.readReply(response, reply, result)
}

// cancelIfFrozen tells a server that is waiting for a lock from one that will never answer.
func (c Client) cancelIfFrozen(ctx context.Context, cancel func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(patience):
		}
		if c.isSilent(ctx) {
			cancel()
		}
	}
}

// isSilent is false for a refusal: a server that is stopping takes no new requests, and still finishes this one.
func (c Client) isSilent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, c.Origin+HealthPath, nil) // the call's own URL parsed
	response, err := httpClient.Do(request)
	if err == nil {
		_ = response.Body.Close() // it need not be read
	}
	return os.IsTimeout(err)
}

func plainCause(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it timed out")
	} else if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Err
	} else if request, ok := errors.AsType[*url.Error](err); ok {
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
		return json.Unmarshal(reply, result)
	}
	cause := fmt.Errorf("HTTP %d", response.StatusCode)
	if envelope.Error != nil {
		cause = envelope.Error
	}
	switch status := response.StatusCode; {
	case status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests:
		// A proxy may say 503 of a request that it has passed on.
		return unanswered{cause, status == http.StatusServiceUnavailable && envelope.Error == nil}
	case status == http.StatusBadGateway || status == http.StatusGatewayTimeout:
		return unanswered{cause, true}
	case envelope.Error != nil:
		return cause
	case status == http.StatusRequestEntityTooLarge:
		return knowledge.Errorf(knowledge.TooLarge, "A proxy in front of %s refused the request for its size. Ask its admin to raise the limit.", c.Origin)
	}
	return knowledge.Errorf(knowledge.Offline, "%s did not answer as a Freshet server (%v). Check the address and its scheme; redirects are not followed.", c.Origin, cause)
}
