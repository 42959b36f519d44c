grid "pit" { map = "<..", legend = { ["<"] = { exits = { up = "crypt:tomb" } }, ["."] = {} } }
