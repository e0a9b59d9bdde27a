(** Which scripts are valid: Noise's sections 7.3 and 9.3, and our rules K1 to K5 for KEMs.

    Here, as in a session's view, the newest operation comes first. *)
From Mirrorball.Handshake Require Export Patterns.

(** What the tag on the last payload that [r] has received covers. *)
Fixpoint under_tag (r : role) (ops : list op) : list op :=
  match ops with
  | [] => []
  | Field sender (Payload _) Encrypted :: before =>
      if same_role sender r then under_tag r before else before
  | _ :: before => under_tag r before
  end.

Section Encryption.
  Variables (r : role) (before : list op).
  Let done test := existsb test before.
  Let heard test := existsb test (under_tag r before).

  (** The party's own randomness is in the key. Unless it has encapsulated, that takes a tag: the
      attacker can give two sessions one secret, by a point of low order or by re-encapsulation. *)
  Definition has_own_randomness : bool :=
    done (encapsulates r) || heard (decapsulates r E) || heard (decapsulates r E1)
    || existsb (fun k => done (mixes r E k) && heard (carries (peer r) (PublicKey Dh k))) [E; S].

  (** K5 is for e1 and ciphertexts alone. KKhfs and IKhfs need it, since they encrypt ekem1 after
      ss and before se. *)
  Definition may_encrypt (is_of_kem : bool) : bool :=
    let is_made_good test := heard test && has_own_randomness in
    forallb (fun k =>
      implb (done (mixes r S k))
        (done (mixes r E k) (* 7.3, rule 4 *) || is_of_kem && is_made_good (mixes r S k)) (* K5 *)
      && implb (done (decapsulates r k)) (is_made_good (decapsulates r k)) (* K3 *)) [E; S; E1]
    && implb (done is_psk) (done (carries_key r E) (* 9.3 *) || done (encapsulates r)) (* K4 *).
End Encryption.

Definition may_send_item (r : role) (i : item) (p : protection) (before : list op) : bool :=
  match i, p with
  | PublicKey Dh S, _ | PublicKey Kem S, (Absorbed | Encrypted) => may_encrypt r before false
  | (PublicKey _ E | Ciphertext E), Absorbed => true
  | (PublicKey Kem E1 | Ciphertext (S | E1)), (Absorbed | Encrypted) => may_encrypt r before true
  | _, _ => false
  end.

(** K2, that no key serves both DH and a KEM, follows from rule 1 and K1. *)
Definition may_follow (before : list op) (o : op) : bool :=
  let has r i := existsb (carries r i) before in
  match o with
  | MixDH i r =>
      has Initiator (PublicKey Dh i) && has Responder (PublicKey Dh r) (* rule 1 *)
      && negb (existsb (mixes Initiator i r) before) (* rule 3 *)
  | MixKem r k =>
      has r (Ciphertext k) && has (peer r) (PublicKey Kem k)
      && negb (existsb (decapsulates (peer r) k) before)
  | Field r (Its i) p =>
      negb (has r i) (* rule 2, and K1 *) && may_send_item r i p before
      && match i with Ciphertext k => has (peer r) (PublicKey Kem k) (* K1 *) | _ => true end
  | Field r (Payload _) _ => may_encrypt r before false
  | Field _ Transport _ => false
  | Prologue | MixPsk _ => true
  end.

Fixpoint well_formed (ops : list op) : bool :=
  match ops with [] => true | o :: before => may_follow before o && well_formed before end.

Definition valid (sc : script) : bool :=
  let ops := rev (handshake sc) in
  well_formed ops
  && forallb (fun r => implb (may_send sc r) (may_encrypt r ops false)) [Initiator; Responder].
