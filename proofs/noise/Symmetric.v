(** Standard Noise (revision 34, sections 5 and 9), as a construction for Semantics.v.

    Disco has one state. Noise has two: the chaining key, which alone keys a message, and the
    hash, which a handshake message authenticates and a transport message does not. *)
From Mirrorball.Handshake Require Export Claims.

(** Cleartext is hashed. A psk keys the state, and in a psk pattern so does every [e]. *)
Definition standard : dialect := Dialect true Always_keys true.

Section Symmetric.
  Variables (protocol : nat) (has_psk : bool).

  (** What goes through MixKey or MixKeyAndHash. *)
  Definition is_key_material (o : op) : bool :=
    match o with
    | MixDH _ _ | MixKem _ _ | MixPsk _ => true
    | Field _ (Its (PublicKey _ E)) _ => has_psk
    | _ => false
    end.

  Definition key_material (past : view) : view := filter (fun e => is_key_material (fst e)) past.

  (** No static key, e1, ciphertext, payload or prologue is in it. *)
  Definition chaining_key (past : view) : term :=
    fold_right (fun e chain => Absorb chain (snd e)) (Public 0) (key_material past).

  (** Each new key starts again from 0. *)
  Fixpoint handshake_nonce (ops : list op) : nat :=
    match ops with
    | [] => 0
    | o :: before =>
        if is_key_material o then 0 else Nat.b2n (is_encrypted o) + handshake_nonce before
    end.

  Definition transport_nonce (o : op) (past : view) : nat :=
    length (filter is_transport (map fst (history o past))).

  (** Output 0 is the handshake's key, and 1 and 2 are those of Split. *)
  Definition cipher_key (o : op) (past : view) : term :=
    match o with
    | Field r Transport _ =>
        Derived protocol (chaining_key past) (if r then 1 else 2) (transport_nonce o past)
    | _ => Derived protocol (chaining_key past) 0 (handshake_nonce (map fst past))
    end.

  (** The prologue and each field as it travels, and output 3 for a psk or skem. No other
      secret is in it. *)
  Fixpoint hash (past : view) : term :=
    match past with
    | [] => Public 0
    | (o, value) :: earlier =>
        let h := hash earlier in
        match o with
        | MixDH _ _ | MixKem _ (E | E1) => h
        | MixPsk _ | MixKem _ S => Absorb h (Derived protocol (chaining_key past) 3 0)
        | _ => Absorb h (if is_encrypted o then Seal (cipher_key o earlier) h value else value)
        end
    end.

  Definition associated_data (o : op) (past : view) : term :=
    if is_transport o then Public 0 else hash past.

  (** The key does not say who sent which ephemeral. Two initiators that are given each other's
      may share a key and a nonce, so to give them that is no passive attack. *)
  Definition noise_protocol : construction := Construction cipher_key associated_data true.
End Symmetric.

Definition noise (sc : script) : construction := noise_protocol 0 (existsb is_psk (handshake sc)).

(** The last payload's tag is all that ties the transport keys to the transcript. *)
Definition ends_with_a_tag (sc : script) : bool :=
  match rev (handshake sc) with
  | Field _ (Payload _) Encrypted :: _ => true
  | ops => negb (existsb (is_key_material false) ops)
  end.

Definition valid_in_noise (sc : script) : bool := valid sc && ends_with_a_tag sc.
