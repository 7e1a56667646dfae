from lobby.main import main

main()
