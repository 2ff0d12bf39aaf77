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

// body is a request's body, which fails at the first byte that is over a limit.
type body struct {
	in            io.Reader
	stated, limit int64
}

func bodyOf(w http.ResponseWriter, r *http.Request, limit int64) body {
	return body{in: http.MaxBytesReader(w, r.Body, limit), stated: r.ContentLength, limit: limit}
}

func (b body) Read(data []byte) (int, error) {
	if b.stated > b.limit {
		return 0, team.TooLarge(b.limit)
	}
	count, err := b.in.Read(data)
	if _, isOver := errors.AsType[*http.MaxBytesError](err); isOver {
		return count, team.TooLarge(b.limit)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return count, knowledge.Errorf(knowledge.InvalidArgs, "The request's body did not arrive whole. Send it again.")
	}
	return count, err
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

// decoder finishes reading a request that has arrived.
type decoder func() (_ team.Context, params any, _ error)

// receiveUpload leaves the records in a copy of the body, which must be kept while the params are in use.
func receiveUpload(in io.Reader, kept wire.Copy) (decoder, error) {
	var request struct {
		Params api.RecordsParams `json:"params"`
		team.Context
	}
	records := &wire.List[knowledge.Record]{MaxItems: maxRecords, Item: recordLimits}
	tombstones := &wire.List[knowledge.Tombstone]{MaxItems: maxRecords, Item: recordLimits}
	tasks := &wire.List[knowledge.Task]{MaxItems: maxSectionTasks, Item: recordLimits}
	if err := wire.UnmarshalLarge(in, kept, &request, records, tombstones, tasks); err != nil {
		return nil, err
	}
	return func() (team.Context, any, error) {
		p := &request.Params
		p.Stream = records.Items
		return request.Context, p, cmp.Or(
			collect(&p.Tombstones, tombstones.Items, api.CheckTombstone),
			collect(&p.SectionTasks, tasks.Items, api.CheckSectionTask))
	}, nil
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
