// Package auth makes and verifies credentials. It stores nothing.
package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"time"

	"github.com/golang-jwt/jwt/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"oncecart/models"
)

// verifiedTokens is how many tokens are remembered as genuine, which saves parsing one on every request.
const verifiedTokens = 20_000

// Signer signs with the shop's secret.
type Signer struct {
	secret   []byte
	parser   *jwt.Parser
	verified *lru.Cache[string, *sessionClaims]
}

type sessionClaims struct {
	jwt.RegisteredClaims
	Role     models.Role `json:"role"`
	Customer int64       `json:"cid"`
	Session  int64       `json:"sid"`
}

// NewSigner takes a secret that all of the shop's servers share.
func NewSigner(secret []byte) *Signer {
	verified, _ := lru.New[string, *sessionClaims](verifiedTokens) // fails only on a size below 1
	return &Signer{secret: secret, verified: verified,
		parser: jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired())}
}

// SessionToken is the bearer token for a session.
func (s *Signer) SessionToken(session *models.Session, role models.Role) (string, error) {
	return jwt.NewWithClaims(jwt.SigningMethodHS256, sessionClaims{
		RegisteredClaims: jwt.RegisteredClaims{ExpiresAt: jwt.NewNumericDate(session.ExpiresAt)},
		Role:             role, Customer: session.CustomerID, Session: session.ID,
	}).SignedString(s.secret)
}

// Caller reads a genuine, unexpired session token. Whether its session has been ended is for the database to say.
func (s *Signer) Caller(token string) (models.Caller, bool) {
	claims, known := s.verified.Get(token)
	if !known {
		claims = &sessionClaims{}
		if _, err := s.parser.ParseWithClaims(token, claims, func(*jwt.Token) (any, error) { return s.secret, nil }); err != nil {
			return models.Caller{}, false
		}
		s.verified.Add(token, claims)
	}
	if time.Now().After(claims.ExpiresAt.Time) {
		return models.Caller{}, false
	}
	return models.Caller{Role: claims.Role, CustomerID: claims.Customer, SessionID: claims.Session}, true
}

// Digest stands for a text, and without the secret cannot be made or be tested against a guess.
func (s *Signer) Digest(purpose, text string) string {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(purpose + " " + text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// AccessToken lets its bearer read one object.
func (s *Signer) AccessToken(id models.ID) string { return s.Digest("access", string(id)) }

// Opens reports whether token is the object's access token.
func (s *Signer) Opens(id models.ID, token string) bool {
	return hmac.Equal([]byte(token), []byte(s.AccessToken(id)))
}

// StaffKeyPrefix marks the keys that NewStaffKey makes, for us and for secret scanners.
const StaffKeyPrefix = "oncecart_staff_"

// NewStaffKey makes a staff bearer token.
func NewStaffKey() string { return StaffKeyPrefix + rand.Text() }

// Hash is the form in which a random secret is stored. Unlike a password, it is too long to guess.
func Hash(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}
