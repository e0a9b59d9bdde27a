(* The MSP430's instructions, and its 16-bit multiplier. Trusted, and tested against mspdebug.

   Refused: dadd, swpb, sxt, reti, jn, byte instructions that store or step a pointer, pc and sr as
   operands (but for br, ret, setc and clrc), signed multiplication, and all other peripherals. *)
From Mirrorball.Machine Require Import Machine.

Definition PC := 0%N.
Definition SP := 1%N.
Definition FACTOR := 22%N.
Definition ACCUMULATES := 23%N.
Definition RESLO := 24%N.
Definition RESHI := 25%N.
Definition SUMEXT := 26%N.
Definition STARTED := 27%N. (* this instruction started a multiplication *)
Definition BUSY := 28%N.    (* the one before did *)

Definition wrap (e : expr) : expr := Low e 16.
Definition at_address (address : Z) (yes no : action) : action :=
  IfLess (Reg ADDRESS) address no (IfLess address (Reg ADDRESS) no yes).

(* Peripherals lie below 0x200. *)
Definition read (into : N) : action :=
  IfLess (Reg ADDRESS) 0x200
    (Show (Reg ADDRESS) ;;
     at_address 0x13A (Put into (Reg RESLO))
    (at_address 0x13C (Put into (Reg RESHI))
    (at_address 0x13E (Put into (Reg SUMEXT)) Refuse)))
    (Load into (Reg ADDRESS)).

(* A read through @Rn comes too early for a product that the instruction before started. *)
Definition read_indirect (into : N) : action :=
  IfLess (Reg ADDRESS) 0x200 (IfZero (Reg BUSY) Skip Refuse) Skip ;; read into.

Definition multiply (e : expr) : action :=
  IfZero (Reg ACCUMULATES)
    (Put RESULT (Reg FACTOR [*] e))
    (Put RESULT (Reg FACTOR [*] e [+] Reg RESLO [+] 0x10000 [*] Reg RESHI)) ;;
  Put RESLO (Low (Reg RESULT) 16) ;; Put RESULT (High (Reg RESULT) 16) ;;
  Put RESHI (Low (Reg RESULT) 16) ;; Put SUMEXT (High (Reg RESULT) 16) ;; Put STARTED 1.

Definition store (e : expr) : action :=
  IfLess (Reg ADDRESS) 0x200
    (Show (Reg ADDRESS) ;;
     at_address 0x130 (Put FACTOR e ;; Put ACCUMULATES 0)
    (at_address 0x134 (Put FACTOR e ;; Put ACCUMULATES 1)
    (at_address 0x138 (multiply e) Refuse)))
    (Store (Reg ADDRESS) e).

Definition R (number : Z) : expr := Reg (Z.to_N number).

(* The lowest bit of sp is wired to 0. An odd value for it is refused. *)
Definition put_register (number : Z) (e : expr) : action :=
  if number =? 1 then IfZero (Low e 1) (Put SP e) Refuse else Put (Z.to_N number) e.

Definition index (number offset : Z) : action :=
  match number with
  | 0 | 3 => Refuse
  | 2 => Put ADDRESS offset
  | _ => Put ADDRESS (wrap (R number [+] offset))
  end.

(* Leaves the operand in SOURCE. [rest] is told the address after the operand's own unit. *)
Definition source (image : code) (is_byte : bool) (next number mode : Z) (rest : Z -> action) : action :=
  let or_byte (word : action) :=
    if is_byte then IfLess (Reg ADDRESS) 0x200 Refuse (load_part 1 1 SOURCE) else word in
  let constant (z : Z) := Put SOURCE z ;; rest next in
  match number, mode with
  | 3, 0 => constant 0 | 3, 1 => constant 1 | 3, 2 => constant 2 | 3, _ => constant 0xFFFF
  | 2, 2 => constant 4 | 2, 3 => constant 8
  | 0, 3 => fetch image next (fun z => Put SOURCE z ;; rest (next + 2))
  | 0, _ | 2, 0 => Refuse
  | _, 0 => Put SOURCE (R number) ;; rest next
  | _, 1 => fetch image next (fun offset => index number offset ;; or_byte (read SOURCE) ;; rest (next + 2))
  | _, 2 => Put ADDRESS (R number) ;; or_byte (read_indirect SOURCE) ;; rest next
  | _, _ => if is_byte then Refuse else
            Put ADDRESS (R number) ;; read_indirect SOURCE ;;
            Put (Z.to_N number) (wrap (R number [+] 2)) ;; rest next
  end.

(* The carry is set unless the result is zero. *)
Definition logic (e : expr) : action :=
  Put RESULT e ;; test_result ;; Put CARRY (High (Reg RESULT [+] 0xFFFF) 16).

Definition operate (bits opcode : Z) (load save : action) : action :=
  let s := Reg SOURCE in let t := Reg TARGET in
  let invert e := Z.ones bits [-] e in
  let sum e := Put RESULT (t [+] e) ;; Put CARRY (High (Reg RESULT) bits) ;;
               Put RESULT (Low (Reg RESULT) bits) ;; test_result in
  match opcode with
  | 4 (* mov *) => Put RESULT s ;; save
  | 5 (* add *) => load ;; sum s ;; save
  | 6 (* addc *) => load ;; sum (s [+] Reg CARRY) ;; save
  | 7 (* subc *) => load ;; sum (invert s [+] Reg CARRY) ;; save
  | 8 (* sub *) => load ;; sum (invert s [+] 1) ;; save
  | 9 (* cmp *) => load ;; sum (invert s [+] 1) ;; if bits =? 16 then compared t s else Skip
  | 11 (* bit *) => load ;; logic (And t s)
  | 12 (* bic *) => load ;; Put RESULT (And t (invert s)) ;; save
  | 13 (* bis *) => load ;; Put RESULT (Or t s) ;; save
  | 14 (* xor *) => load ;; logic (Xor t s) ;; save
  | 15 (* and *) => load ;; logic (And t s) ;; save
  | _ => Refuse
  end.

Definition two_operands (image : code) (next unit : Z) : action :=
  let opcode := field unit 12 4 in
  let number := field unit 0 4 in
  let is_byte := Z.testbit unit 6 in
  let save := put_register number (Reg RESULT) in
  source image is_byte next (field unit 8 4) (field unit 4 2) (fun next =>
    if is_byte then
      if Z.testbit unit 7 || (number <? 4) then Refuse else
      Put SOURCE (Low (Reg SOURCE) 8) ;; operate 8 opcode (Put TARGET (Low (R number) 8)) save ;; Put PC next
    else if Z.testbit unit 7 then
      fetch image next (fun offset =>
        index number offset ;; operate 16 opcode (read TARGET) (store (Reg RESULT)) ;; Put PC (next + 2))
    else match number with
         | 0 => if opcode =? 4 then Put PC (Reg SOURCE) else Refuse
         | 2 | 3 => Refuse
         | _ => operate 16 opcode (Put TARGET (R number)) save ;; Put PC next
         end).

Definition push (e : expr) : action :=
  Put SP (wrap (Reg SP [-] 2)) ;; Put ADDRESS (Reg SP) ;; store e.

Definition one_operand (image : code) (next unit : Z) : action :=
  let number := field unit 0 4 in
  let mode := field unit 4 2 in
  let shift_in (top : expr) :=
    if (mode =? 0) && (4 <=? number) then
      Put RESULT (High (R number) 1 [+] 0x8000 [*] top) ;; Put CARRY (Low (R number) 1) ;;
      test_result ;; put_register number (Reg RESULT) ;; Put PC next
    else Refuse in
  match field unit 7 3 with
  | 0 (* rrc *) => shift_in (Reg CARRY)
  | 2 (* rra *) => shift_in (High (R number) 15)
  | 4 (* push Rn *) => if (mode =? 0) && (4 <=? number) then push (R number) ;; Put PC next else Refuse
  | 5 (* call #address *) =>
      if (mode =? 3) && (number =? 0) then fetch image next (fun to => push (next + 2) ;; Put PC to)
      else Refuse
  | _ => Refuse
  end.

Definition jump (next unit : Z) : action :=
  let go := Put PC (wrap (next + 2 * signed 10 (field unit 0 10))) in
  let stay := Put PC next in
  match field unit 10 3 with
  | 0 (* jne *) => IfZero (Reg NONZERO) stay go
  | 1 (* jeq *) => IfZero (Reg NONZERO) go stay
  | 2 (* jnc *) => IfZero (Reg CARRY) go stay
  | 3 (* jc *) => IfZero (Reg CARRY) stay go
  | 5 (* jge *) => IfSignedLess 16 LEFT RIGHT stay go
  | 6 (* jl *) => IfSignedLess 16 LEFT RIGHT go stay
  | 7 (* jmp *) => go
  | _ => Refuse
  end.

Definition instruction (image : code) (here : Z) : action :=
  let next := here + 2 in
  Put BUSY (Reg STARTED) ;; Put STARTED 0 ;;
  fetch image here (fun unit =>
    if unit =? 0xD312 (* setc *) then Put CARRY 1 ;; Put PC next
    else if unit =? 0xC312 (* clrc *) then Put CARRY 0 ;; Put PC next
    else if field unit 13 3 =? 1 then jump next unit
    else if (field unit 10 6 =? 4) && negb (Z.testbit unit 6) then one_operand image next unit
    else if 0x4000 <=? unit then two_operands image next unit
    else Refuse).

(* The interrupt vectors begin at 0xFFC0. *)
Definition msp430 : processor :=
  {| word_bytes := 2; pc := PC; decode := instruction; lowest := 0x200; highest := 0xFFC0 |}.
