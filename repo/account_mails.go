package repo

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"

	"github.com/riverqueue/river"

	"oncecart/internal/auth"
	"oncecart/internal/mail"
	"oncecart/internal/mutation"
	"oncecart/models"
)

const (
	// accountMailAttempts span about an hour and a quarter under River's backoff, which outlasts a reset token.
	accountMailAttempts = 8
	forgottenPerSweep   = 1000
)

var errInvalidToken = models.Refuse(models.ErrorCodeInvalidToken, "The token is wrong, used or expired. Ask for a new mail.").At("token")

func mailUnavailable(feature string) error {
	return models.Refuse(models.ErrorCodeMailUnavailable, "%s is unavailable, since the shop has no mail server.", feature)
}

// addAccountMail asks for a token to be sent to an email, if that has an account. Queue it after the commit.
func addAccountMail(ctx context.Context, tx *mutation.Tx, email string, purpose models.MailPurpose) (int64, error) {
	wanted := &models.AccountMail{Purpose: purpose, ExpiresAt: tx.Now.Add(purpose.Lifetime())}
	owner := withEmail(tx.NewSelect().Table("customers").Column("id"), email)
	_, err := tx.NewInsert().Model(wanted).Value("customer_id", "(?)", owner).Exec(ctx)
	return wanted.ID, err
}

// queueAccountMail starts a mail's job, unless it has one. If that fails, the sweep finds the mail.
func (s *Shop) queueAccountMail(ctx context.Context, id int64) {
	_, err := s.Jobs.Insert(context.WithoutCancel(ctx), models.AccountMailJob{MailID: id},
		&river.InsertOpts{MaxAttempts: accountMailAttempts, UniqueOpts: river.UniqueOpts{ByArgs: true}})
	if err != nil {
		slog.WarnContext(ctx, "an account mail is left for the sweep", "mail", id, "error", err)
	}
}

// QueueForgottenMails picks up the mails whose server died between storing and queueing them.
func (s *Shop) QueueForgottenMails(ctx context.Context) error {
	var ids []int64
	err := s.db.NewSelect().Table("account_mails").Column("id").
		Where("token_hash IS NULL AND customer_id IS NOT NULL AND expires_at > now()").Order("id").Limit(forgottenPerSweep).Scan(ctx, &ids)
	for _, id := range ids {
		s.queueAccountMail(ctx, id)
	}
	return err
}

// SendAccountMail makes a mail's token and sends it, so the token is stored nowhere but as a hash.
// An error means that it is worth trying again.
func (s *Shop) SendAccountMail(ctx context.Context, id int64) error {
	if s.mailer == nil {
		return errors.New("this server has no ONCECART_SMTP_URL")
	}
	token := rand.Text()
	var due []struct {
		Email   string
		Purpose models.MailPurpose
	}
	err := s.db.NewRaw(`UPDATE account_mails AS mail SET token_hash = ? FROM customers
		WHERE mail.id = ? AND customers.id = customer_id AND email IS NOT NULL AND sent_at IS NULL AND used_at IS NULL AND expires_at > now()
		RETURNING email, purpose`, auth.Hash(token), id).Scan(ctx, &due)
	if len(due) == 0 || err != nil {
		return err
	}
	link := s.settings.Accounts.VerifyURL
	if due[0].Purpose == models.MailReset {
		link = s.settings.Accounts.ResetURL
	}
	message := mail.Message{To: due[0].Email}
	message.Subject, message.Text = due[0].Purpose.Letter(link, token)
	if err := s.mailer.Send(ctx, message); errors.Is(err, mail.ErrRejected) {
		slog.WarnContext(ctx, "an account mail cannot be delivered", "mail", id, "error", err)
		return nil
	} else if err != nil {
		return err
	}
	_, err = s.db.NewRaw(`UPDATE account_mails SET sent_at = now() WHERE id = ?`, id).Exec(ctx)
	return err
}

// mailWithToken finds the unexpired mail that carried a token. The token may have been typed, or pasted with spaces.
func (s *Shop) mailWithToken(ctx context.Context, purpose models.MailPurpose, token string) (*models.AccountMail, error) {
	found, err := one[models.AccountMail](ctx, s.db.NewSelect().
		Where("token_hash = ? AND purpose = ? AND expires_at > now()", auth.Hash(strings.ToUpper(strings.TrimSpace(token))), purpose))
	if found == nil && err == nil {
		return nil, errInvalidToken
	}
	return found, err
}
