package service

import "freshet/server/internal/knowledge/api"

func (u *unit) writeBatch(p api.BatchParams) (batched api.Batched, err error) {
	if _, err := runEach(u, api.UpdateEntry, u.updateEntry, p.Updates); err != nil {
		return batched, err
	}
	if _, err := runEach(u, api.ResolveRefresh, u.resolveRefresh, p.Verdicts); err != nil {
		return batched, err
	}
	batched.Flagged, err = runEach(u, api.RequestRefresh, u.requestRefresh, p.Flags)
	return batched, err
}

func runEach[P, R any](u *unit, op api.Op[P, R], run func(P) (R, error), all []P) ([]R, error) {
	results := make([]R, len(all))
	for i, params := range all {
		err := op.Permit(u.actor)
		if err == nil {
			results[i], err = run(params)
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
