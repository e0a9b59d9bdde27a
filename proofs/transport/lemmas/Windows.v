(** The replay window never takes a nonce for fresh that it has accepted. *)
From Coq Require Import Lia.
From Mirrorball.Transport Require Export Window.

Lemma below_next n nonces : In n nonces -> n < next_nonce nonces.
Proof. induction nonces as [|m l IH]; [easy|]. cbn [next_nonce]. intros [->|I%IH]; lia. Qed.

Lemma width_positive : width <> 0.
Proof. discriminate. Qed.

Lemma same_bit_is_far n k : n < k -> k mod width = n mod width -> n + width <= k.
Proof.
  intros Less Same. pose proof (Nat.div_mod n _ width_positive). pose proof (Nat.div_mod k _ width_positive).
  assert (n / width < k / width) by (apply (Nat.mul_lt_mono_pos_l width); [unfold width|]; lia).
  pose proof (Nat.mul_le_mono_l (1 + n / width) (k / width) width). lia.
Qed.

Lemma bit_stays_set n accepted :
  In n accepted -> next_nonce accepted - n <= width -> is_set (n mod width) accepted = true.
Proof.
  induction accepted as [|m earlier IH]; [easy|]. cbn [is_set next_nonce]. intros [->|I] Near.
  - now rewrite Nat.eqb_refl.
  - rewrite IH by (auto; lia). apply orb_true_iff. right. apply negb_true_iff, not_true_is_false.
    intros (k & Skipped%in_seq & Same%Nat.eqb_eq)%existsb_exists. apply below_next in I.
    apply same_bit_is_far in Same; lia.
Qed.

Lemma fresh_is_new n accepted : is_fresh n accepted = true -> ~ In n accepted.
Proof.
  intros [Ahead%Nat.leb_le|[Near%Nat.leb_le Clear]%andb_prop]%orb_prop I.
  - apply below_next in I. lia.
  - now rewrite bit_stays_set in Clear.
Qed.
