package store

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/search"
)

const (
	termBatchSize = 256
	// maxNodeDeltas bounds the memory of an import whose entries are at very many paths.
	maxNodeDeltas = 5000
)

// indexText is an entry's title and body: as written, or as the terms that are made from them.
type indexText struct {
	number      int64
	title, body string
}

// termQueue has an import's terms made on another core, while the transaction writes the rows of the next batch.
type termQueue struct {
	waiting []indexText
	// underWay delivers the terms of the previous batch. It is nil if there is none.
	underWay chan []indexText
}

func makeTerms(batch []indexText) []indexText {
	for i, text := range batch {
		batch[i] = indexText{text.number, search.Terms(text.title), search.Terms(text.body)}
	}
	return batch
}

// index adds a live entry to the derived tables.
func (tx *Tx) index(number int64, f knowledge.Fields) error {
	tx.countAtNodes(f, 1)
	if len(tx.nodeDeltas) >= maxNodeDeltas {
		if err := tx.saveNodeCounts(); err != nil {
			return err
		}
	}
	if err := tx.insertPlaces(number, f); err != nil {
		return err
	}
	return tx.queueTerms(indexText{number, f.Title, f.Description + "\n" + f.Content})
}

// unindex takes an entry out of the derived tables.
func (tx *Tx) unindex(number int64, f knowledge.Fields) error {
	tx.countAtNodes(f, -1)
	if err := tx.deletePlaces(number, f); err != nil {
		return err
	}
	// The entry's own terms may still be in the queue.
	if err := tx.flushTerms(); err != nil {
		return err
	}
	return tx.engine.deleteTerms(tx, number)
}

func (tx *Tx) queueTerms(text indexText) error {
	tx.terms.waiting = append(tx.terms.waiting, text)
	if len(tx.terms.waiting) < termBatchSize {
		return nil
	}
	full := tx.terms
	made := make(chan []indexText, 1)
	go func() { made <- makeTerms(full.waiting) }()
	tx.terms = termQueue{underWay: made}
	return tx.insertTerms(full.awaitTerms())
}

func (tx *Tx) flushTerms() error {
	queue := tx.terms
	tx.terms = termQueue{}
	if err := tx.insertTerms(queue.awaitTerms()); err != nil {
		return err
	}
	return tx.insertTerms(makeTerms(queue.waiting))
}

func (q termQueue) awaitTerms() []indexText {
	if q.underWay == nil {
		return nil
	}
	return <-q.underWay
}

func (tx *Tx) insertTerms(batch []indexText) error {
	for _, terms := range batch {
		if err := tx.engine.insertTerms(tx, terms.number, terms.title, terms.body); err != nil {
			return err
		}
	}
	return nil
}
