package server

import (
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"reflect"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/spool"
	"freshet/server/internal/team"
)

// No export that fits in a request has more entries than maxRecords.
const (
	maxRecords      = 600_000
	maxSectionTasks = 100_000
	maxObjects      = 100_000
	maxValues       = 500_000
	// maxBulkValues has room for an entry with a very long history.
	maxBulkValues = 1_000_000
	// maxHeldBytes is for the part of a bulk request that is decoded at once, such as the sections of instruction files.
	maxHeldBytes = 32 << 20
)

// body is a request's body, which has been measured but not yet decoded.
type body struct {
	spool.File
	meter wire.Meter
}

// newBody sets the limits of an operation's request.
func newBody(op *api.Operation) *body {
	limits := wire.Limits{Objects: maxObjects, Values: maxValues}
	if !op.Bulk {
		return &body{meter: wire.Meter{Limits: limits}}
	}
	limits.Values = maxBulkValues
	limits.StringBytes = knowledge.MaxContentBytes
	b := &body{meter: wire.Meter{Limits: limits}}
	b.meter.Limits.Bytes = maxHeldBytes
	if op.Params == reflect.TypeFor[api.RecordsParams]() {
		b.meter.Lists = map[string]*wire.List{
			"records":       {MaxItems: maxRecords, Item: limits},
			"tombstones":    {MaxItems: maxRecords, Item: limits},
			"section_tasks": {MaxItems: maxSectionTasks, Item: limits},
		}
	}
	return b
}

// receive reads a request's body, and stops at the first byte that is over a limit.
func (b *body) receive(w http.ResponseWriter, r *http.Request, maxBytes int64) error {
	if r.ContentLength > maxBytes {
		return team.TooLarge(maxBytes)
	}
	_, err := io.Copy(io.MultiWriter(&b.meter, &b.File), http.MaxBytesReader(w, r.Body, maxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return team.TooLarge(maxBytes)
	}
	if _, isExplained := errors.AsType[*knowledge.Error](err); err != nil && !isExplained {
		return knowledge.Errorf(knowledge.InvalidArgs, "The request's body did not arrive whole. Send it again.")
	}
	return err
}

// decode returns the request's params. Records stay in the body, which must be kept while the params are in use.
func (b *body) decode(ctx context.Context, op *api.Operation) (_ team.Context, params any, err error) {
	text := spool.Until(ctx, &b.File)
	held, err := b.meter.WithoutLists(text)
	var request team.Request
	if err == nil && len(held) > 0 {
		err = wire.Unmarshal(held, &request)
	}
	params = reflect.New(op.Params).Interface()
	if err == nil && len(request.Params) > 0 {
		err = wire.Unmarshal(request.Params, params)
	}
	if records, ok := params.(*api.RecordsParams); ok && err == nil {
		err = b.addLists(text, records)
	}
	return request.Context, params, err
}

func (b *body) addLists(text io.ReaderAt, p *api.RecordsParams) error {
	// The decoder also takes a name in other capitals, which the meter counts with the rest.
	if len(p.Records) == 0 {
		p.Stream = wire.Items[knowledge.Record](text, b.meter.Lists["records"])
	}
	if err := collect(&p.Tombstones, wire.Items[knowledge.Tombstone](text, b.meter.Lists["tombstones"]), api.CheckTombstone); err != nil {
		return err
	}
	return collect(&p.SectionTasks, wire.Items[knowledge.Task](text, b.meter.Lists["section_tasks"]), api.CheckSectionTask)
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
