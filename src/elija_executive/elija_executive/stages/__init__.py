"""The stages of development, one a module. `elija_executive.course` names them."""
