(** The decision procedure. It need not be trusted: Theorems.v shows that it is sound. *)
From Mirrorball.Handshake Require Export Implication.

Definition unleaked_so_far (w : when) : bool := match w with Early => false | _ => true end.
Definition unleaked_for_good (w : when) : bool := match w with Never => true | _ => false end.

Section Check.
  Variables (r : role) (l : leaks).

  (** Whether the victim [r] mixes in, at [o], something that the attacker lacks. [genuine] says
      that the peer's ephemerals and ciphertexts are known to be honest sessions'. *)
  Definition is_secret (safe : when -> bool) (genuine : bool) (o : op) : bool :=
    let own k := safe (match k with S => own_static l | _ => own_ephemeral l end) in
    let remote k :=
      match k with S => safe (peer_static l) | _ => genuine && safe (peer_ephemeral l) end in
    match o with
    | MixDH a b => safe (dh_break l) && if r then own a && remote b else own b && remote a
    | MixKem sender k =>
        safe (kem_break l) && if same_role sender r then own E && remote k else own k && remote E
    | MixPsk i => safe (psk l i)
    | _ => false
    end.

  (** Whether only an honest session can have made the tag on a field [o]. *)
  Definition is_unforgeable (o : op) (before : list op) : bool :=
    is_encrypted o && existsb (is_secret unleaked_so_far false) before.

  Definition is_received (o : op) : bool :=
    match o with Field sender _ _ => same_role sender (peer r) | _ => false end.

  Definition vouches (o : op) (before : list op) : bool := is_received o && is_unforgeable o before.

  (** Whether some such tag covers all the peer's ephemerals and ciphertexts. *)
  Fixpoint is_vouched_for (ops : list op) : bool :=
    match ops with
    | [] => false
    | o :: before =>
        if carries_ephemeral (peer r) o then false
        else if vouches o before then true else is_vouched_for before
    end.
End Check.

(** The handshake operations before [o], newest first, if [o] comes exactly once. *)
Fixpoint preceding (o : op) (ops : list op) : option (list op) :=
  match ops with
  | [] => None
  | o' :: before =>
      if op_eq_dec o o' then if in_dec op_eq_dec o before then None else Some before
      else preceding o before
  end.

Definition check_after (g : goal) (sender : role) (before : list op) : bool :=
  let o := field g in
  let l := permits g in
  let recipient := peer sender in
  let authentic := is_unforgeable recipient l o before && forallb is_absorbed before in
  match asks g with
  | Secrecy =>
      let genuine :=
        passive g || is_vouched_for sender l before
        || is_transport o && after_transport g && vouches sender l (transport recipient) before in
      is_encrypted o && existsb (is_secret sender l unleaked_for_good genuine) before
  | Authentication => authentic
  | NoReplay => authentic && existsb (carries_ephemeral recipient) before
  | NoReflection =>
      authentic
      && (existsb (carries_key recipient S) before || existsb (carries_key sender S) before)
  end.

(** Whether the script has the goal's field, and any message that its victim must receive first. *)
Definition is_in_script (sc : script) (g : goal) : bool :=
  match field g with
  | Field r Transport Encrypted =>
      may_send sc r && implb (after_transport g) (may_send sc (peer (victim_role (asks g) r)))
  | Field _ _ _ =>
      (if in_dec op_eq_dec (field g) (handshake sc) then true else false) && negb (after_transport g)
  | _ => false
  end.

Definition check (sc : script) (g : goal) : bool :=
  let ops := rev (handshake sc) in
  is_in_script sc g
  && match field g, (if is_transport (field g) then Some ops else preceding (field g) ops) with
     | Field sender _ _, Some before => check_after g sender before
     | _, _ => false
     end.
