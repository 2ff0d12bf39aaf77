package store

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
)

const (
	termBatchSize = 256
	// mostNodeDeltas bounds the memory of an import whose entries are at very many paths.
	mostNodeDeltas = 5000
)

// unindexed is an entry whose terms are yet to be stored. It has text until they are made.
type unindexed struct {
	number      int64
	title, body string
}

// termQueue has an import's terms made on another core, while the transaction writes the rows of the next batch.
type termQueue struct {
	waiting []unindexed
	making  chan []unindexed
}

func makeTerms(batch []unindexed) []unindexed {
	for i, entry := range batch {
		batch[i].title, batch[i].body = search.Terms(entry.title), search.Terms(entry.body)
	}
	return batch
}

// index adds a live entry to the derived tables, and unindex takes it out.
func (tx *Tx) index(number int64, f knowledge.Fields) error {
	tx.countAtNodes(f, 1)
	if err := tx.insertPlaces(number, f); err != nil {
		return err
	}
	tx.terms.waiting = append(tx.terms.waiting, unindexed{number, f.Title, f.Description + "\n" + f.Content})
	if len(tx.terms.waiting) < termBatchSize {
		return nil
	}
	previous, batch, made := tx.terms.making, tx.terms.waiting, make(chan []unindexed, 1)
	tx.terms = termQueue{making: made}
	go func() { made <- makeTerms(batch) }()
	if err := tx.insertMadeTerms(previous); err != nil || len(tx.nodeDeltas) < mostNodeDeltas {
		return err
	}
	return tx.saveNodeCounts()
}

func (tx *Tx) unindex(number int64, f knowledge.Fields) error {
	tx.countAtNodes(f, -1)
	if err := tx.deletePlaces(number, f); err != nil {
		return err
	}
	if err := tx.flushTerms(); err != nil {
		return err
	}
	return tx.engine.deleteTerms(tx, number)
}

func (tx *Tx) flushTerms() error {
	queued := tx.terms
	tx.terms = termQueue{}
	if err := tx.insertMadeTerms(queued.making); err != nil {
		return err
	}
	return tx.insertTerms(makeTerms(queued.waiting))
}

func (tx *Tx) insertMadeTerms(making chan []unindexed) error {
	if making == nil {
		return nil
	}
	return tx.insertTerms(<-making)
}

func (tx *Tx) insertTerms(batch []unindexed) error {
	for _, entry := range batch {
		if err := tx.engine.insertTerms(tx, entry.number, entry.title, entry.body); err != nil {
			return err
		}
	}
	return nil
}
