// Package proof has no code. Its tests hold the whole product to its promises, on both databases.
package proof
