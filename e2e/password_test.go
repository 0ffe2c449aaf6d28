package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

const newPassword = "the password from now on"

var mailedToken = regexp.MustCompile(`\b[A-Z2-7]{26}\b`)

func (l letter) token() string { return mailedToken.FindString(l.text) }

func (c client) tryLogin(email, password string) answer {
	return c.mutate("login", obj{"email": email, "password": password}, "token")
}

func TestChangingThePasswordEndsTheOldSessions(t *testing.T) {
	s := newShop(t)
	const email = "buyer@example.com"
	here, elsewhere := s.anonymous.register(email), s.anonymous.login(email).via(s.start())
	change := obj{"currentPassword": password, "newPassword": newPassword}

	here.mutate("changePassword", with(change, obj{"currentPassword": "wrong"}), "").is("INVALID_CREDENTIALS").at("currentPassword")
	here.mutate("changePassword", with(change, obj{"newPassword": "short"}), "").is("INVALID_INPUT").at("newPassword")
	fresh := here.as(here.mutate("changePassword", change, "token").ok().text("token"))

	for _, old := range []client{here, elsewhere} {
		old.viewer("").is("UNAUTHENTICATED")
		old.mutate("updateProfile", obj{"phone": "1"}, "").is("UNAUTHENTICATED")
		old.query("mutation { renewSession { token } }").is("UNAUTHENTICATED")
		old.mutate("changePassword", obj{"currentPassword": newPassword, "newPassword": password}, "").is("UNAUTHENTICATED")
	}
	retried := here.as(here.mutate("changePassword", change, "token").ok().text("token"))
	require.Equal(t, fresh.viewerID(), retried.viewerID())
	s.anonymous.tryLogin(email, password).is("INVALID_CREDENTIALS")
	s.anonymous.tryLogin(email, newPassword).ok()
}

func TestLoginThatIsOvertakenByAChangeOfPasswordGetsNoSession(t *testing.T) {
	s := newShop(t)
	slow, tap := s.startTapped()
	owner := s.anonymous.register("buyer@example.com")
	awaitCheck, proceed := tap.stall(t, "SET known_networks")
	login := make(chan answer, 1)
	go func() { login <- s.anonymous.via(slow).tryLogin("buyer@example.com", password) }()
	awaitCheck()

	changed := owner.mutate("changePassword", obj{"currentPassword": password, "newPassword": newPassword}, "")
	proceed()

	changed.ok()
	(<-login).is("INVALID_CREDENTIALS")
}

func TestPasswordResetByMail(t *testing.T) {
	post := newPostOffice(t)
	s := newShop(t, append(post.env, "ONCECART_RESET_URL=https://shop.example.com/reset?token={token}")...)
	const email = "Buyer@example.com"
	old := s.anonymous.register(email)
	verification := post.next(email).token()
	ask := func(email string) answer {
		return s.anonymous.mutate("requestPasswordReset", obj{"email": email}, "").ok()
	}
	reset := func(token, password string) answer {
		return s.anonymous.mutate("resetPassword", obj{"token": token, "newPassword": password}, "token customer { emailVerified }")
	}

	require.Equal(t, ask("nobody@example.com").Raw, ask("buyer@EXAMPLE.com").Raw)
	ask(email)
	mail, spare := post.next(email), post.next(email).token()
	require.Contains(t, mail.text, "https://shop.example.com/reset?token="+mail.token())
	require.Empty(t, s.tablesWith(mail.token()))
	old.viewer("").ok()
	reset(verification, newPassword).is("INVALID_TOKEN").at("token")
	reset(mail.token(), "short").is("INVALID_INPUT").at("newPassword")

	racers := race(4, func(i int) answer { return reset(mail.token(), fmt.Sprint(newPassword, i)) })

	require.Equal(t, map[string]int{"OK": 1, "INVALID_TOKEN": 3}, tally(racers))
	for i, racer := range racers {
		if racer.code() == "OK" {
			require.True(t, racer.Get("customer.emailVerified").Bool())
			reset(mail.token(), fmt.Sprint(newPassword, i)).ok()
			old.as(racer.text("token")).viewer("").ok()
		}
	}
	old.viewer("").is("UNAUTHENTICATED")
	reset(spare, newPassword).is("INVALID_TOKEN")
	s.anonymous.tryLogin(email, password).is("INVALID_CREDENTIALS")
	require.Empty(t, post.box("nobody@example.com"))

	ask(email)
	late := post.next(email).token()
	s.exec("UPDATE account_mails SET expires_at = now()")
	reset(late, newPassword).is("INVALID_TOKEN")
}

func TestEmailVerificationOutlastsAMailServersHiccup(t *testing.T) {
	post := newPostOffice(t)
	s := newShop(t, post.env...)
	const email = "buyer@example.com"
	post.refuse(email, 451)
	customer := s.anonymous.register(email)
	eventually(t, "the mail has failed once", func() bool { return s.count("river_job WHERE kind = 'account_mail' AND errors <> '{}'") == 1 })
	first := post.next(email)

	input := keyed(obj{})
	for range 2 {
		customer.mutate("requestEmailVerification", input, "").ok()
	}
	post.next(email)
	require.Equal(t, 2, s.count("account_mails"))
	require.False(t, customer.viewer("emailVerified").Get("emailVerified").Bool())

	s.anonymous.mutate("verifyEmail", obj{"token": "WRONG"}, "").is("INVALID_TOKEN").at("token")
	for range 2 {
		s.anonymous.mutate("verifyEmail", obj{"token": " " + strings.ToLower(first.token())}, "").ok()
	}
	require.True(t, customer.viewer("emailVerified").Get("emailVerified").Bool())
	customer.mutate("requestEmailVerification", obj{}, "").is("INVALID_STATE")
	require.Equal(t, []string{"customers"}, s.tablesWith(email), "a job's error names no recipient")
}

func TestMailIsUnavailableWithoutAServerAndPrintedInTheDemo(t *testing.T) {
	s := newShop(t)
	customer, input := s.anonymous.register("buyer@example.com"), obj{"email": "buyer@example.com"}
	s.anonymous.mutate("requestPasswordReset", input, "").is("MAIL_UNAVAILABLE")
	customer.mutate("requestEmailVerification", obj{}, "").is("MAIL_UNAVAILABLE")

	s.server.stop(syscall.SIGTERM)
	s.use(s.start("ONCECART_DEMO=true"))
	s.anonymous.mutate("requestPasswordReset", input, "").ok()
	var printed string
	eventually(t, "the mail is printed", func() bool {
		_, printed, _ = strings.Cut(s.server.output(), "Mail to buyer@example.com")
		return strings.Contains(printed, "End of mail")
	})
	s.anonymous.mutate("resetPassword", obj{"token": mailedToken.FindString(printed), "newPassword": newPassword}, "").ok()
}

func TestBadMailSettingsStopTheStart(t *testing.T) {
	s := newStoppedShop(t)
	for setting, cause := range map[string]string{
		"ONCECART_RESET_URL=https://shop.example.com/reset": "{token}",
		"ONCECART_SMTP_URL=smtp://127.0.0.1:2525":           "ONCECART_MAIL_FROM",
		"ONCECART_SMTP_URL=ftp://user:secret@127.0.0.1":     "smtps://",
	} {
		output := s.refusedStart(setting)
		require.Contains(t, output, cause)
		require.NotContains(t, output, "secret")
	}
}

func TestMailThatACrashLeftUnqueuedIsSent(t *testing.T) {
	post := newPostOffice(t)
	s := newShop(t, post.env...)
	flaky, tap := s.startTapped()
	tap.on(func(sql, _ string) verdict {
		if strings.Contains(sql, "JobInsertFastMany") {
			return cutBefore
		}
		return pass
	})

	s.anonymous.via(flaky).register("buyer@example.com")
	flaky.awaitOutput("left for the sweep")
	tap.off() // either server may take the sweep
	s.runSweep("account mails")

	s.anonymous.mutate("verifyEmail", obj{"token": post.next("buyer@example.com").token()}, "").ok()
}
