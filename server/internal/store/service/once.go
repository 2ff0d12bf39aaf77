package service

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

type sealKey struct{}

// WithSeal lets a write that makes a token be repeated like any other. Its result is remembered
// encrypted under a secret of the caller's, which must be random and which the store must not hold.
func WithSeal(ctx context.Context, secret string) context.Context {
	return context.WithValue(ctx, sealKey{}, secret)
}

// attempt is what tells a repeated write from a new one.
type attempt struct {
	// key is empty if the write cannot be told from a new one.
	key string
	// seal is set if the result holds a secret.
	seal cipher.AEAD
	// isLasting is set if a repeat may come at any time, so that the result is never forgotten.
	isLasting bool
}

func (u *unit) attemptOf(ctx context.Context, name string, returnsSecret bool) attempt {
	requestID := api.RequestID(ctx)
	secret, _ := ctx.Value(sealKey{}).(string)
	switch {
	case requestID == "" || (returnsSecret && secret == ""):
		return attempt{}
	case !returnsSecret:
		return attempt{key: knowledge.Digest(u.actor.Person, name, requestID)}
	}
	// The store has the secret's plain hash, so the key must be another.
	key := sha256.Sum256([]byte("seal " + secret))
	block, _ := aes.NewCipher(key[:])              // the key has a valid size
	seal, _ := cipher.NewGCMWithRandomNonce(block) // the block is AES
	return attempt{key: knowledge.Digest(u.actor.TokenID, name, requestID), seal: seal}
}

// once runs a write, or answers a repeated one by decoding its first result into blank, a pointer to the result's type.
func (u *unit) once(a attempt, blank any, write func() (any, error)) (any, error) {
	if a.key == "" {
		return write()
	}
	remembered, err := u.tx.RememberedResult(a.key)
	if err != nil {
		return nil, err
	}
	if remembered != "" {
		return blank, a.decode([]byte(remembered), blank)
	}
	result, err := write()
	if err != nil {
		return nil, err
	}
	if a.isLasting {
		return result, u.tx.KeepResult(a.key, a.encode(result))
	}
	return result, u.tx.RememberResult(a.key, a.encode(result), u.now)
}

func (a attempt) encode(result any) any {
	if a.seal == nil {
		return api.Encode(result)
	}
	return a.seal.Seal(nil, nil, wire.Marshal(api.Encode(result)), nil)
}

func (a attempt) decode(remembered []byte, result any) error {
	if a.seal == nil {
		return api.Decode(remembered, result)
	}
	var sealed []byte
	if err := json.Unmarshal(remembered, &sealed); err != nil {
		return err
	}
	opened, err := a.seal.Open(nil, nil, sealed, nil)
	if err != nil {
		return err
	}
	return api.Decode(opened, result)
}
