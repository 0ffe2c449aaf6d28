package auth

import (
	"context"
	"time"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"oncecart/models"
)

// OWASP's first recommended argon2id setting: 19 MiB and about 30 ms.
var hashing = &argon2id.Params{Memory: 19 * 1024, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// hashSlots keeps a burst of logins from taking all the memory, or every core from checkout.
var hashSlots = make(chan struct{}, 2)

// hashPatience is room for a few hundred logins that arrive together.
const hashPatience = 10 * time.Second

// HashPassword is the form in which a password is stored.
func HashPassword(ctx context.Context, password string) (string, error) {
	return inSlot(ctx, func() (string, error) { return argon2id.CreateHash(norm.NFKC.String(password), hashing) })
}

// PasswordMatches takes as long with no hash as with one, so that its time does not tell who has an account.
func PasswordMatches(ctx context.Context, password string, hash *string) (bool, error) {
	if hash == nil {
		_, err := HashPassword(ctx, password)
		return false, err
	}
	return inSlot(ctx, func() (bool, error) { return argon2id.ComparePasswordAndHash(norm.NFKC.String(password), *hash) })
}

func inSlot[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	ctx, cancel := context.WithTimeout(ctx, hashPatience)
	defer cancel()
	select {
	case hashSlots <- struct{}{}:
		defer func() { <-hashSlots }()
		return work()
	case <-ctx.Done():
		return none, models.Refuse(models.ErrorCodeBusy, "Too many people are signing in. Try again.").RetryAfter(time.Second)
	}
}
