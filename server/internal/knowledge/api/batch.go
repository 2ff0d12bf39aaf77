package api

import (
	"context"
	"slices"

	"freshet/server/internal/knowledge/wire"
)

// BatchParams is many writes in one request, all of which are made or none. Each needs the role that it would alone.
type BatchParams struct {
	Updates  []UpdateParams  `json:"updates,omitzero"`
	Verdicts []ResolveParams `json:"verdicts,omitzero"`
	Flags    []FlagParams    `json:"flags,omitzero"`
}

func (p *BatchParams) clean() error {
	if err := cleanEach(p.Updates); err != nil {
		return err
	}
	if err := cleanEach(p.Verdicts); err != nil {
		return err
	}
	return cleanEach(p.Flags)
}

func cleanEach[P any](list []P) error {
	for i := range list {
		if err := Validate(&list[i]); err != nil {
			return err
		}
	}
	return nil
}

// Batched has the task that each flag of a batch opened or joined.
type Batched struct {
	Flagged []Flagged `json:"flagged"`
}

// FlagAll raises many flags in as few requests as the limits allow, and returns the tasks of those that were raised.
func FlagAll(ctx context.Context, caller Caller, flags []FlagParams) ([]Flagged, error) {
	return inBatches(flags, func(part []FlagParams) ([]Flagged, error) {
		batched, err := WriteBatch.Call(WithRequestID(ctx, ""), caller, BatchParams{Flags: part})
		return batched.Flagged, err
	})
}

// UpdateAll is FlagAll for changes to entries.
func UpdateAll(ctx context.Context, caller Caller, updates []UpdateParams) error {
	_, err := inBatches(updates, func(part []UpdateParams) ([]WriteResult, error) {
		_, err := WriteBatch.Call(WithRequestID(ctx, ""), caller, BatchParams{Updates: part})
		return nil, err
	})
	return err
}

// ResolveAll is FlagAll for verdicts on tasks.
func ResolveAll(ctx context.Context, caller Caller, verdicts []ResolveParams) error {
	_, err := inBatches(verdicts, func(part []ResolveParams) ([]Resolved, error) {
		_, err := WriteBatch.Call(WithRequestID(ctx, ""), caller, BatchParams{Verdicts: part})
		return nil, err
	})
	return err
}

func inBatches[P, R any](all []P, send func([]P) ([]R, error)) ([]R, error) {
	results := []R{}
	for len(all) > 0 {
		part := all[:batchLength(all)]
		all = all[len(part):]
		more, err := send(part)
		results = slices.Concat(results, more)
		if err != nil {
			return results, err
		}
	}
	return results, nil
}

// batchLength is how many writes, from the first, fit in one request to a team's server with room to spare.
func batchLength[P any](all []P) int {
	const mostBytes = 3 << 20
	size := 0
	for i, params := range all {
		size += len(wire.Marshal(params))
		if i > 0 && (i == MaxBatch || size > mostBytes) {
			return i
		}
	}
	return len(all)
}
