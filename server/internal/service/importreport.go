package service

import (
	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
)

func itemFor(outcome api.Outcome, entry knowledge.Entry, detail string) api.ImportItem {
	return api.ImportItem{
		Outcome: outcome, ID: entry.ID, Kind: entry.Kind, Title: entry.Title, NodePath: entry.NodePath,
		Origin: entry.Origin, Detail: detail,
	}
}
