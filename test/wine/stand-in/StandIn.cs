// Plays two parts under Wine. With "serve PIPE PORT" it is SQL Server's end of a pipe, and hands
// each session to a local port. With any other arguments it is PowerShell running Bridge.cs.
using System;
using System.IO;
using System.IO.Pipes;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

static class StandIn
{
    static void Main(string[] args)
    {
        if (args is ["serve", var pipe, var port])
        {
            Serve(pipe, int.Parse(port));
        }
        else
        {
            SignIn(Environment.GetEnvironmentVariable("WINE_USER"), Environment.GetEnvironmentVariable("WINE_PASSWORD"));
            SsisRunner.Bridge.Main();
        }
    }

    static void Serve(string name, int port)
    {
        NamedPipeServerStream Listen() =>
            new(name, PipeDirection.InOut, -1, PipeTransmissionMode.Message, PipeOptions.Asynchronous);

        var next = Listen();
        Console.WriteLine("listening");
        while (true)
        {
            var pipe = next;
            pipe.WaitForConnection();
            next = Listen();
            _ = Relay(pipe, port);
        }
    }

    static async Task Relay(Stream pipe, int port)
    {
        using (pipe)
        {
            using var server = new TcpClient("127.0.0.1", port) { NoDelay = true };
            await Task.WhenAny(pipe.CopyToAsync(server.GetStream()), server.GetStream().CopyToAsync(pipe));
        }
    }

    /// <summary>Wine has no logon session. Its NTLM uses what is stored for the server's host.</summary>
    static void SignIn(string user, string password)
    {
        const int domainPassword = 2, onThisComputer = 2;
        var credential = new Credential
        {
            Type = domainPassword,
            Persist = onThisComputer,
            Target = "localhost",
            User = user,
            Password = password,
            PasswordBytes = password.Length * 2,
        };
        if (!CredWriteW(ref credential, 0)) throw new IOException("The credential was not stored.");
    }

    [DllImport("advapi32")]
    static extern bool CredWriteW(ref Credential credential, int flags);

    [StructLayout(LayoutKind.Sequential, CharSet = CharSet.Unicode)]
    struct Credential
    {
        public int Flags, Type;
        public string Target, Comment;
        public long LastWritten;
        public int PasswordBytes;
        public string Password;
        public int Persist, AttributeCount;
        public IntPtr Attributes;
        public string Alias, User;
    }
}
