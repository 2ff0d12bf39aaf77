package api

import "freshet/server/internal/knowledge"

// Handovers archives entries whose texts are now sections, and gives those their open tasks. All are handed over, or none.
type Handovers struct {
	Entries []Handover `json:"entries"`
}

// Handover is an entry, at the version that the section took the place of.
type Handover struct {
	ID        string               `json:"id"`
	VersionID string               `json:"version_id"`
	Section   knowledge.SectionRef `json:"section"`
}

func (p *Handovers) clean() error {
	for i := range p.Entries {
		if err := p.Entries[i].Section.Clean(); err != nil {
			return err
		}
	}
	return nil
}

// Takeovers is the inverse of Handovers. Its result has an entry for each section, in order.
type Takeovers struct {
	Sections []Takeover `json:"sections"`
}

// Takeover is a section that is about to leave its file.
type Takeover struct {
	knowledge.Section
	// EntryID is set if an entry has its text already. Otherwise one is made.
	EntryID string `json:"entry_id,omitzero"`
	// RefreshID is its open task, if it has one.
	RefreshID string `json:"refresh_id,omitzero"`
}

func (p *Takeovers) clean() (err error) {
	for i := range p.Sections {
		section := &p.Sections[i]
		if section.Fields, err = section.Clean(); err != nil {
			return err
		}
		if err := section.Origin.Clean(); err != nil {
			return err
		}
	}
	return nil
}
