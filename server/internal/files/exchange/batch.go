package exchange

import (
	"io"
	"iter"
	"math"

	"freshet/server/internal/knowledge"
)

// Batch is what one import brings in. It holds no entry of a JSON Lines file: those are read again whenever they are needed.
type Batch struct {
	// Count is the number of entries.
	Count        int
	Tombstones   []knowledge.Tombstone
	SectionTasks []knowledge.Task
	parts        []iter.Seq2[knowledge.Record, error]
}

// Add adds an export that is in memory.
func (b *Batch) Add(export Export) {
	b.Count += len(export.Records)
	b.Tombstones = append(b.Tombstones, export.Tombstones...)
	b.parts = append(b.parts, func(yield func(knowledge.Record, error) bool) {
		for _, record := range export.Records {
			if !yield(record, nil) {
				return
			}
		}
	})
}

// AddJSONLines adds a file, and refuses it if a line cannot be read. It must stay open while the batch is in use.
func (b *Batch) AddJSONLines(name string, in io.ReaderAt) error {
	whole := func() io.Reader { return io.NewSectionReader(in, 0, math.MaxInt64) }
	// Lengths are by far the faster to check, so they get a pass of their own.
	if err := CheckLineLengths(name, whole()); err != nil {
		return err
	}
	if err := checkLineShapes(name, whole()); err != nil {
		return err
	}
	lines := func() iter.Seq2[exportLine, error] { return readLines(name, whole()) }
	for line, err := range lines() {
		switch {
		case err != nil:
			return err
		case line.Purged != nil:
			b.Tombstones = append(b.Tombstones, *line.Purged)
		case line.SectionTask != nil:
			b.SectionTasks = append(b.SectionTasks, *line.SectionTask)
		default:
			b.Count++
		}
	}
	b.parts = append(b.parts, func(yield func(knowledge.Record, error) bool) {
		for line, err := range lines() {
			isEntry := line.Purged == nil && line.SectionTask == nil
			if (err != nil || isEntry) && !yield(line.Record, err) {
				return
			}
		}
	})
	return nil
}

// Records yields the entries, in the order in which they were added.
func (b *Batch) Records(yield func(knowledge.Record, error) bool) {
	for _, part := range b.parts {
		for record, err := range part {
			if !yield(record, err) {
				return
			}
		}
	}
}
