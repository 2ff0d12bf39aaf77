package evidence

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// Basis is all that a view has read of the checkout. While it holds, the same questions would get the same answers.
type Basis struct {
	HeadStamp string
	// OnDisk says whether each path that was looked for was there, and Stamps has the stamp of each file that was read.
	OnDisk map[knowledge.Path]bool
	Stamps map[string]string
	// Witnesses are by name.
	Witnesses map[string]Witness
}

// Basis returns what the view's answers so far rest on.
// It reports false if that cannot be told cheaply, because git failed or has looked over the whole worktree.
func (v *View) Basis() (Basis, bool) {
	v.head()
	basis := Basis{HeadStamp: v.headStamp, OnDisk: v.onDisk, Stamps: v.stamps, Witnesses: v.witnesses}
	return basis, v.failures == 0 && !v.hasSurveyed
}

// Holds reports whether the checkout is still as another view found it.
func (v *View) Holds(basis Basis) bool {
	// A hook waits for these hundreds of looks at the disk, so two are made at a time.
	areStampsSame := make(chan bool, 1)
	go func() { areStampsSame <- basis.stampsHold() }()
	for path, wasThere := range basis.OnDisk {
		if v.checkout.Has(path) != wasThere {
			return false
		}
	}
	for name, witness := range basis.Witnesses {
		if !v.stands(witness, name) {
			return false
		}
	}
	return <-areStampsSame && v.checkout.HeadStamp() == basis.HeadStamp
}

func (b Basis) stampsHold() bool {
	for location, stamp := range b.Stamps {
		if checkout.FileStamp(location) != stamp {
			return false
		}
	}
	return true
}

// stamp returns a file's stamp, and adds it to the basis. Whatever reads a file calls it first.
func (v *View) stamp(location string) string {
	if v.stamps[location] == "" {
		v.stamps[location] = checkout.FileStamp(location)
	}
	return v.stamps[location]
}
