package mutation

import (
	"crypto/sha256"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/models"
)

// Stored fingerprints must match in every later release, whatever optional fields it adds.
func TestFingerprintIsOfThisText(t *testing.T) {
	input := models.PlaceOrderInput{
		ClientMutationID: "left out", Remark: new("é"), ExpectedTotal: new(models.Decimal("10.5")),
		Lines: []models.LineInput{{VariantID: "variant_7", Quantity: 2}},
	}
	key, fingerprint, refusal := inspect(input, models.Currency{Code: "USD", Digits: 2})

	require.Empty(t, refusal)
	require.Equal(t, "left out", key)
	want := sha256.Sum256([]byte("{expectedTotal=4:10.5,lines=[0={quantity=2,variantId=9:variant_7,},],remark=2:é,}"))
	require.Equal(t, want[:16], fingerprint)
}

func TestWriteMustRunUnderItsDeclaredPolicy(t *testing.T) {
	runner := &Runner{policies: map[string]models.LockPolicy{"edit": models.LockPolicyOptimistic, "add": models.LockPolicyAtomic}}

	require.NoError(t, runner.enforce("edit", models.LockPolicyOptimistic))
	require.NoError(t, runner.enforce("add", ""))
	require.Error(t, runner.enforce("edit", models.LockPolicyPessimistic))
	require.Error(t, runner.enforce("edit", ""))
	require.Error(t, runner.enforce("add", models.LockPolicyPessimistic))
	require.Error(t, runner.enforce("undeclared", ""))
}
