package e2e

func init() {
	specimens["adjustPoints"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"customerId": s.customer().query("{ viewer { id } }").text("id"), "delta": 5}, obj{"delta": 6}}
	}
}
