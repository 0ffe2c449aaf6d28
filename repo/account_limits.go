package repo

import (
	"context"
	"strings"
	"time"

	"oncecart/internal/ratelimit"
	"oncecart/models"
)

// The quotas for an address leave room for a thousand people behind it who all arrive at once.
var (
	guestsPerAddress        = ratelimit.Quota{Of: "guest sessions from this network", Burst: 2000, Every: 100 * time.Millisecond}
	registrationsPerAddress = ratelimit.Quota{Of: "registrations from this network", Burst: 1000, Every: 2 * time.Second}
	signInsPerAddress       = ratelimit.Quota{Of: "attempts to sign in from this network", Burst: 2000, Every: 500 * time.Millisecond}
	resetsPerAddress        = ratelimit.Quota{Of: "password resets from this network", Burst: 200, Every: 10 * time.Second}

	// One address gets a tenth of an account's guesses, so it takes ten addresses to use them up.
	guessesPerAddress = ratelimit.Quota{Of: "wrong passwords for this account", Burst: 20, Every: 5 * time.Minute}
	guessesPerAccount = ratelimit.Quota{Of: "attempts to sign in to this account", Burst: 200, Every: 30 * time.Second}

	// These refill well within a token's lifetime, so whoever uses one up leaves a working token in the owner's mailbox.
	resetsPerEmail        = ratelimit.Quota{Of: "password resets for this email", Burst: 3, Every: 20 * time.Minute}
	verificationsPerEmail = ratelimit.Quota{Of: "verification mails to this email", Burst: 3, Every: time.Hour}
)

// admitGuess counts a try at an email's password. It treats an email with no account like any other.
func (s *Shop) admitGuess(ctx context.Context, caller models.Caller, email string) error {
	if err := s.Limiter.Shared(ctx, signInsPerAddress, caller.Address); err != nil {
		return err
	}
	network := s.networkDigest(caller, email)
	if err := s.Limiter.Shared(ctx, guessesPerAddress, network); err != nil {
		return err
	}
	refusal := s.Limiter.Shared(ctx, guessesPerAccount, s.emailDigest(email))
	if refusal == nil {
		return nil
	}
	// Strangers cannot lock the owner out of a network that the owner has signed in from.
	known, err := withEmail(s.db.NewSelect().Table("customers"), email).Where("? = ANY(known_networks)", network).Exists(ctx)
	if known || err != nil {
		return err
	}
	return refusal
}

// emailDigest names an email to the limiter, which so holds no personal data.
func (s *Shop) emailDigest(email string) string {
	return s.Signer.Digest("email", strings.ToLower(strings.TrimSpace(email)))
}

// networkDigest names an email together with where the caller is.
func (s *Shop) networkDigest(caller models.Caller, email string) string {
	return s.Signer.Digest("network", s.emailDigest(email)+caller.Address)
}
