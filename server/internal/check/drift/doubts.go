package drift

// Doubt is a reason for which a finding is only possible.
type Doubt string
