package server

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"net/http"
	"reflect"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/team"
)

// No export that fits in a request has more entries than maxRecords.
const (
	maxRecords      = 600_000
	maxSectionTasks = 100_000
)

var (
	requestLimits = wire.Limits{Objects: 100_000, Values: 500_000}
	// recordLimits have room for an entry with a very long history.
	recordLimits = wire.Limits{Objects: 100_000, Values: 1_000_000}
)

// readBody stops at the first byte that is over the limit, as copyBody does.
func readBody(w http.ResponseWriter, r *http.Request, maxBytes int64) ([]byte, error) {
	if r.ContentLength > maxBytes {
		return nil, team.TooLarge(maxBytes)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBytes))
	return body, explainBodyFailure(err)
}

func copyBody(w http.ResponseWriter, r *http.Request, into io.Writer, maxBytes int64) error {
	if r.ContentLength > maxBytes {
		return team.TooLarge(maxBytes)
	}
	_, err := io.Copy(into, http.MaxBytesReader(w, r.Body, maxBytes))
	return explainBodyFailure(err)
}

func explainBodyFailure(err error) error {
	if excess, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return team.TooLarge(excess.Limit)
	}
	if _, isExplained := errors.AsType[*knowledge.Error](err); err != nil && !isExplained {
		return knowledge.Errorf(knowledge.InvalidArgs, "The request's body did not arrive whole. Send it again.")
	}
	return err
}

// decodeRequest returns what a request says of its caller even if its params are wrong.
func decodeRequest(body []byte, op *api.Operation) (_ team.Context, params any, err error) {
	var request team.Request
	if len(body) > 0 {
		if err = requestLimits.Check(bytes.NewReader(body)); err == nil {
			err = wire.Unmarshal(body, &request)
		}
	}
	params = reflect.New(op.Params).Interface()
	if err == nil && len(request.Params) > 0 {
		err = wire.Unmarshal(request.Params, params)
	}
	return request.Context, params, err
}

// decodeUpload leaves the records in the body, which must be kept while the params are in use.
func decodeUpload(body io.ReaderAt) (team.Context, *api.RecordsParams, error) {
	var request struct {
		Params api.RecordsParams `json:"params"`
		team.Context
	}
	records := &wire.List[knowledge.Record]{MaxItems: maxRecords, Item: recordLimits}
	tombstones := &wire.List[knowledge.Tombstone]{MaxItems: maxRecords, Item: recordLimits}
	tasks := &wire.List[knowledge.Task]{MaxItems: maxSectionTasks, Item: recordLimits}
	if err := wire.UnmarshalLarge(body, &request, records, tombstones, tasks); err != nil {
		return request.Context, nil, err
	}
	p := &request.Params
	p.Stream = records.Items
	return request.Context, p, cmp.Or(
		collect(&p.Tombstones, tombstones.Items, api.CheckTombstone),
		collect(&p.SectionTasks, tasks.Items, api.CheckSectionTask))
}

// collect checks each item as it comes, so that a long list of empty ones is never held.
func collect[T any](into *[]T, items iter.Seq2[T, error], check func(T) error) error {
	for item, err := range items {
		if err == nil {
			err = check(item)
		}
		if err != nil {
			return err
		}
		*into = append(*into, item)
	}
	return nil
}
