"""Online learning from typed text, and the policy for what may be learned."""
